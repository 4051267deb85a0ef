package anls

import (
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
)

// patience is the number of rounds for which block pivoting may fail to lower
// its count of violations.
const patience = 3

// A pivoter runs the exact methods. Each column has a free set F. A round finds
// the z that minimizes with zeros outside F, and its R = b - Qz. The column is
// solved if z >= 0 on F and R <= 0 elsewhere; if not, F changes.
//
// All unsolved columns go through a round together, packed to the left of the tile.
type pivoter[T kernels.Float] struct {
	*tile[T]
	systems *systems[T]

	feasible []T // the lowest point so far that is not negative
	free     []T // positive on F
	z, down  []T
	noise    []T // by column, the rounding error in down
	columns  []column
}

// A column is the state of one problem.
type column struct {
	home   int // its place in x
	fewest int // violations in any round so far
	tries  int // rounds left to block pivoting; below 0, the active set method runs
	freed  int // the entry that the active set method has just added to F, or -1
}

func newPivoter[T kernels.Float](t *tile[T]) *pivoter[T] {
	p := &pivoter[T]{tile: t, systems: newSystems(t), noise: make([]T, t.width), columns: make([]column, t.width)}
	t.allocate(&p.feasible, &p.free, &p.z, &p.down)
	return p
}

func (p *pivoter[T]) solve() (steps, unsolved int) {
	p.Kernels.Sweep(p.mat(p.x), p.mat(p.b), p.plan, p.Sweeps)
	copy(p.feasible, p.x)
	copy(p.free, p.x)
	open := p.columns[:p.cols]
	for j := range open {
		if open[j] = (column{home: j, fewest: p.rank + 1, freed: -1}); p.method == ActiveSet {
			open[j].tries = -1
		}
	}
	for round := 0; len(open) > 0 && round < p.MaxSteps; round++ {
		if p.minimize(len(open)); p.ctx.Err() != nil {
			break
		}
		steps += len(open)
		left := 0
		for j := range open {
			if p.pivot(&open[j], j) {
				if round > 0 {
					p.copyColumn(p.x, open[j].home, p.z, j)
				}
				continue
			}
			open[left] = open[j]
			for _, buffer := range [...][]T{p.b, p.feasible, p.free} {
				p.copyColumn(buffer, left, buffer, j)
			}
			left++
		}
		if open = open[:left]; round == 0 { // every column was at home, and most are solved
			p.mat(p.x).CopyFrom(p.mat(p.z))
		}
	}
	for j, c := range open {
		p.copyColumn(p.x, c.home, p.feasible, j)
	}
	return steps, len(open)
}

// minimize sets z, down and noise for the first n columns. It finds z as a
// correction to the feasible point, which settles what a singular Q leaves open.
func (p *pivoter[T]) minimize(n int) {
	z, down, b := p.mat(p.z).ColRange(0, n), p.mat(p.down).ColRange(0, n), p.mat(p.b).ColRange(0, n)
	free := p.mat(p.free).ColRange(0, n)
	z.CopyFrom(p.mat(p.feasible).ColRange(0, n))
	for k := range p.rank {
		p.keepWhere(z.Row(k), free.Row(k))
	}
	down.CopyFrom(b)
	p.Kernels.Mul(down, p.q, z, kernels.Subtract)
	p.systems.correct(z, down, free)
	down.CopyFrom(b)
	p.Kernels.Mul(down, p.q, z, kernels.Subtract)

	// No entry of Q exceeds 1, so the terms of Qz add up to at most Σz.
	p.Kernels.Mul(pass.RowOf(p.noise[:n]), pass.RowOf(p.ones[:p.rank]), z, kernels.Store)
	p.Kernels.Scale(p.noise[:n], T(2*pass.Epsilon[T]()))
}

// pivot reports whether z solves column j, and changes its free set if not.
func (p *pivoter[T]) pivot(c *column, j int) bool {
	if c.tries < 0 {
		return p.advance(c, j)
	}
	return p.exchange(c, j)
}

// exchange is a round of block principal pivoting (Kim and Park 2011): every
// entry that violates its condition changes sides. When that stops helping, the
// column goes to the active set method, which unlike their single exchanges
// cannot cycle on a singular Q.
func (p *pivoter[T]) exchange(c *column, j int) bool {
	z, down, free := p.z, p.down[:len(p.z)], p.free[:len(p.z)]
	violations, noise := 0, max(p.noise[j], 0)
	for at := j; at < len(z); at += p.stride {
		switch {
		case !(z[at] >= 0):
			free[at] = 0
			violations++
		case down[at] > noise && free[at] == 0:
			free[at] = 1
			violations++
		}
	}
	if violations < c.fewest {
		c.fewest, c.tries = violations, patience
	} else if c.tries--; c.tries < 0 {
		p.copyColumn(p.free, j, p.feasible, j)
	}
	return violations == 0
}

// advance is a round of the active set method (Lawson and Hanson 1974; Kim and
// Park 2008). It moves towards z until an entry reaches zero and leaves F. If
// it gets all the way, the entry with the steepest descent joins F.
func (p *pivoter[T]) advance(c *column, j int) bool {
	x, z, down, free := p.feasible, p.z[:len(p.feasible)], p.down[:len(p.feasible)], p.free[:len(p.feasible)]
	blocked, share := -1, T(1)
	steepest, slope := -1, p.noise[j]
	for at := j; at < len(x); at += p.stride {
		switch {
		case z[at] < 0:
			if reach := x[at] / (x[at] - z[at]); reach <= share {
				blocked, share = at, reach
			}
		case down[at] > slope && free[at] == 0:
			steepest, slope = at, down[at]
		}
	}
	freed := c.freed
	switch c.freed = -1; {
	case blocked < 0 && steepest < 0:
		return true
	case blocked < 0:
		p.copyColumn(x, j, z, j)
		free[steepest], c.freed = 1, steepest/p.stride
	case blocked/p.stride == freed: // its slope was only rounding error, and so are the lesser ones
		p.copyColumn(z, j, x, j)
		return true
	default:
		for at := j; at < len(x); at += p.stride {
			x[at] = max(0, x[at]+share*(z[at]-x[at]))
		}
		x[blocked], free[blocked] = 0, 0
	}
	return false
}

func (p *pivoter[T]) copyColumn(dst []T, to int, src []T, from int) {
	for stride := p.stride; from < len(src); from, to = from+stride, to+stride {
		dst[to] = src[from]
	}
}
