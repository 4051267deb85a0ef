package kernels

import (
	"fmt"
	"math"

	"github.com/nmf/nmf/kernels/internal/abi"
)

// sweepBytes is the part of X in a piece of a sweep. With B it stays in L1.
const sweepBytes = 12 << 10

// SweepPlan holds a Gram matrix in the form that [Set.Sweep] reads. Once
// prepared, it can serve any number of concurrent sweeps on any back end.
type SweepPlan[T Float] struct {
	rank         int
	groups       []abi.Group // the components that change, in order
	coefficients []T         // groupLen for each group
}

// NewSweepPlan returns a plan for rank components. Until it is prepared, a
// sweep changes nothing.
func NewSweepPlan[T Float](rank int) *SweepPlan[T] {
	if rank < 0 {
		panic(fmt.Sprintf("kernels: sweep of rank %d, want >= 0", rank))
	}
	p := &SweepPlan[T]{rank: rank}
	p.groups = make([]abi.Group, 0, rank/2+1) // enough if every other component is frozen
	p.coefficients = make([]T, cap(p.groups)*p.groupLen())
	return p
}

func (p *SweepPlan[T]) groupLen() int { return abi.GroupAcross + p.rank*abi.GroupSize }

// Prepare copies the Gram matrix q, the L1 penalty of each component and the
// marks of those that must not change. Both l1 and frozen may be nil.
func (p *SweepPlan[T]) Prepare(q Mat[T], l1 []T, frozen []bool) {
	q.check("Prepare: q", p.rank, p.rank)
	if l1 != nil {
		checkLen("Prepare: l1", len(l1), p.rank)
	}
	if frozen != nil {
		checkLen("Prepare: frozen", len(frozen), p.rank)
	}
	p.groups = p.groups[:0]
	changes := func(k int) bool {
		diagonal := q.Data[k*q.Stride+k]
		return (frozen == nil || !frozen[k]) && diagonal > 0 && !math.IsInf(float64(1/diagonal), 0)
	}
	for first, end := 0, 0; first < p.rank; first = end + 1 {
		for end = first; end < p.rank && changes(end); {
			end++
		}
		// Groups are even, as the sums of a lone component would wait on each other.
		for size := 0; first < end; first += size {
			size = evenPart(end-first, abi.GroupSize)
			p.addGroup(q, l1, first, size)
		}
	}
}

// addGroup appends the group of so many components from first on.
func (p *SweepPlan[T]) addGroup(q Mat[T], l1 []T, first, size int) {
	coefficients := p.coefficients[len(p.groups)*p.groupLen():][:p.groupLen()]
	clear(coefficients)
	for s := range size {
		k := first + s
		row, slot := q.Row(k), coefficients[s:]
		if l1 != nil {
			slot[abi.GroupL1] = l1[k]
		}
		slot[abi.GroupInverse] = 1 / row[k]
		for l, value := range row {
			if l < first || l > k {
				slot[abi.GroupAcross+l*abi.GroupSize] = -value
			} else if l < k {
				slot[abi.GroupWithin+(l-first)*abi.GroupSize] = -value
			}
		}
	}
	p.groups = append(p.groups, abi.Group{First: first, Size: size})
}

// Sweep runs sweeps rounds of coordinate descent (HALS) on the r x n matrix x.
// A round sets, for each k in order,
//
//	x[k,:] = max(0, (b[k,:] - l1[k] - Σ_{l≠k} q[k,l]·x[l,:]) / q[k,k])
//
// Row k is not written if it is frozen, or unless q[k,k] is positive with a
// finite reciprocal. A column with an entry that is not finite may become NaN.
func (s *Set[T]) Sweep(x, b Mat[T], plan *SweepPlan[T], sweeps int) {
	x.check("Sweep: x", plan.rank, x.Cols)
	b.check("Sweep: b", plan.rank, x.Cols)
	if len(plan.groups) == 0 || sweeps <= 0 {
		return
	}
	// A piece is as many groups, then rounds, then panels as its budget allows.
	panel := s.table.SweepCols
	passes := max(1, pieceWork*s.table.Lanes/(panel*plan.groupLen()))
	rounds := min(sweeps, max(1, passes/len(plan.groups)))
	width := panel * max(1, min(passes/len(plan.groups)/rounds, sweepBytes/sizeOf[T]()/(panel*plan.rank)))
	p := abi.Sweep[T]{XStride: x.Stride, BStride: b.Stride, Rank: plan.rank}
	for j := 0; j < x.Cols; j += p.N {
		p.X, p.B, p.N = x.Data[j:], b.Data[j:], min(width, x.Cols-j)
		for left := sweeps; left > 0; left -= p.Sweeps {
			p.Sweeps = min(left, rounds)
			for g := 0; g < len(plan.groups); g += passes {
				p.Groups = plan.groups[g:min(g+passes, len(plan.groups))]
				p.Coefficients = plan.coefficients[g*plan.groupLen():]
				run(s.table.Sweep, &p)
			}
		}
	}
}

// SweepOne runs sweeps rounds of coordinate descent on one sample x. The matrix
// q is symmetric, and g holds the gradient Qx - b, which is kept current. For
// each k in order with q[k,k] > 0,
//
//	next = max(0, x[k] - g[k]/q[k,k]);  d = next - x[k];  x[k] = next;  g += d·q[k,:]
//
// It returns the last round's sum of d²·q[k,k].
func (s *Set[T]) SweepOne(x, g []T, q Mat[T], sweeps int) (moved T) {
	checkLen("SweepOne: g", len(g), len(x))
	q.check("SweepOne: q", len(x), len(x))
	if len(x) == 0 {
		return 0
	}
	p := abi.SweepOne[T]{X: x, G: g, Q: q.Data, QStride: q.Stride}
	steps := max(1, pieceWork/len(x))
	for range sweeps {
		moved = 0
		for p.First = 0; p.First < len(x); p.First = p.End {
			p.End = min(p.First+steps, len(x))
			run(s.table.SweepOne, &p)
			moved += T(p.Moved)
		}
	}
	return moved
}
