package mu

// From mostDamping on, steps are plain multiplicative ones.
const firstDamping, leastDamping, mostDamping = 0.2, 1e-9, 10

// restrainedDamping is the least under a [restraint], where rises are too rare to steer it.
const restrainedDamping = 0.1

// damping steers the length of coupled steps, as in the Levenberg-Marquardt
// method. It keeps clear of the value at which the objective last rose, or it
// would rise again and again and the fit would never settle.
type damping struct {
	value, floor, least float64
	objective           float64
	steps               int
}

// note takes the objective that a step reached.
func (d *damping) note(objective float64) {
	d.floor /= 1.02
	switch {
	case d.steps == 0:
	case objective > d.objective:
		d.floor, d.value = 1.5*d.value, 3*min(d.value, mostDamping)
	case objective > 0.999*d.objective: // timid steps
		d.value = max(d.value/5, d.floor, d.least)
	default:
		d.value = max(d.value/1.3, d.floor, d.least)
	}
	d.objective, d.steps = objective, d.steps+1
}
