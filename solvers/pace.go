package solvers

import "math"

// Pace sets the momentum of multiplicative updates to k/(k+1), where k counts
// the steps that lowered the objective. A step that raises it halves k, and is
// followed by one without momentum.
type Pace struct {
	Momentum, Objective float64
	falls               float64
	Started             bool
}

// Note takes the objective that a step reached.
func (p *Pace) Note(objective float64) {
	if p.Started && objective > p.Objective {
		p.falls, p.Momentum = math.Floor(p.falls/2), 0
	} else {
		p.falls++
		p.Momentum = min(0.9, p.falls/(p.falls+1))
	}
	p.Objective, p.Started = objective, true
}

// DescentExponent returns the power of the ratio at which a multiplicative
// update is sure to lower a β-divergence (Févotte and Idier 2011).
func DescentExponent(beta float64) float64 {
	return 1 / max(2-beta, 1, beta-1)
}
