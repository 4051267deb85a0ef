package mu

import (
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/solvers"
)

// floorShare is the least value of an entry, as a share of what is usual for
// its line and component. From there it can grow again.
const floorShare = 1e-8

// Momentum extrapolates each multiplicative update, downwards as well as
// upwards. With n the updated entry and q its ratio to the last such, clamped
// to [1/4, 4], the entry becomes n(1 + b(q-1)) if q > 1, else n/(1 + b(1/q-1)).
// [solvers.Pace] sets b.
type Momentum[T kernels.Float] struct {
	*pass.Factors[T]
	*solvers.Best[T]
	step     func() float64
	sides    []pass.Side
	previous [2]kernels.Mat[T]

	// An entry's floor is the product of its line's and its component's.
	lineFloors, componentFloors [2][]T

	// Below an objective of near, the floors sink with it, so that they never
	// keep a fit from being exact.
	near, sunk float64

	pace  solvers.Pace
	most  float64                 // momentum
	noted func(objective float64) // if set, follows each step
}

// NewMomentum returns the fastest method for a β-divergence other than Frobenius.
func NewMomentum[T kernels.Float](p *solvers.Problem[T], beta float64) solvers.Keeper {
	a := newAlternation(p, beta)
	if beta >= 0 && beta < 1 { // the full step rarely overshoots, and a rise is caught
		a.exponent = 1
	}
	c := newCoupling(p, a.Divergence, beta)
	m := Accelerate(p, a.Factors, a.Step)
	a.before = c.prepare
	m.noted = func(objective float64) {
		// Under a penalty the full step can swing between two states for ever,
		// so the first rise shortens it to the one that is sure to descend.
		if beta < 2 && p.Penalty.Any() && c.damping.steps > 0 && objective > c.damping.objective {
			a.exponent, a.underL2 = T(solvers.DescentExponent(beta)), T(1/(3-beta))
		}
		c.damping.note(objective)
	}
	var r *restraint[T]
	if c.possible() {
		if m.most = coupledMomentum; len(m.sides) == 1 && beta >= 1 && beta <= 2 {
			r, c.damping.least = newRestraint(a.Factors, m.sides[0]), restrainedDamping
		}
	}
	a.update = func(block pass.Block[T], num, den kernels.Mat[T]) {
		a.finishRatio(block, num, den)
		if r != nil && c.active {
			r.judge(block, num, den)
			num, den = c.apply(block, num, den)
			r.shorten(block, num, block.Of(m.previous[block.Side]))
			m.Apply(block, num, den)
			r.note(block)
		} else {
			num, den = c.apply(block, num, den)
			m.Apply(block, num, den)
		}
		p.Frozen[block.Side].Impose(block.X, block.Lo)
	}
	return learner[T]{m, a.Remember}
}

// Accelerate returns the method whose iteration is step, which changes the
// factors f through [Momentum.Apply] and returns the objective.
func Accelerate[T kernels.Float](p *solvers.Problem[T], f *pass.Factors[T], step func() float64) *Momentum[T] {
	m := &Momentum[T]{Factors: f, Best: solvers.NewBest(p, f), step: step, most: 1, sunk: 1}
	for _, side := range pass.Sides {
		if !p.Frozen[side].All {
			m.sides = append(m.sides, side)
			m.previous[side] = kernels.NewMat[T](m.Rank, p.Data.Len[side])
			m.lineFloors[side], m.componentFloors[side] = make([]T, p.Data.Len[side]), make([]T, m.Rank)
		}
	}
	return m
}

// Step runs an iteration and sets the momentum of the next.
func (m *Momentum[T]) Step() float64 {
	objective := m.step()
	m.Stepped()
	if !m.pace.Started {
		for _, side := range m.sides {
			m.setFloors(side)
		}
		m.near = 1e-4 * objective
	}
	if objective >= 0 && objective < m.sunk*m.near {
		m.sunk = max(objective/m.near, floorShare)
	}
	if m.pace.Note(objective); m.noted != nil {
		m.noted(objective)
	}
	return objective
}

// setFloors reads each line's scale off a factor that has had one update, which
// has also set the empty lines to zero for good.
func (m *Momentum[T]) setFloors(side pass.Side) {
	x := m.X[side]
	lines := m.TotalAcross(side, float64(x.Cols))
	for k := range x.Rows {
		if mean := m.TotalAcross(side, m.Kernels.Summarize(x.Row(k)).Sum) / lines; mean > float64(pass.Tiny[T]()) {
			m.componentFloors[side][k] = T(floorShare * mean)
			m.Kernels.Axpy(m.lineFloors[side], T(1/mean/float64(x.Rows)), x.Row(k))
		}
	}
}

// Apply multiplies a block by num/den, and extrapolates.
func (m *Momentum[T]) Apply(block pass.Block[T], num, den kernels.Mat[T]) {
	m.Save(block)
	side, previous := block.Side, block.Of(m.previous[block.Side])
	floors := m.lineFloors[side][block.Lo : block.Lo+block.X.Cols]
	eps := pass.Tiny[T]() * (1 << 26) // leaves room for the ratio of a coupled step
	for k, floor := range m.componentFloors[side] {
		m.Kernels.MomentumStep(block.X.Row(k), previous.Row(k), num.Row(k), den.Row(k), floors, floor*T(m.sunk), eps, T(min(m.pace.Momentum, m.most)))
	}
}
