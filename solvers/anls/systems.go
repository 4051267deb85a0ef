package anls

import (
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
)

const (
	// A batch has as many systems as keep its factors in cache, within these limits.
	minLanes, maxLanes = 8, 128
	factorBytes        = 512 << 10
)

// systems solves Q[F,F]·d = R[F] for many columns, each with its own free set
// F. It factorizes a batch of them at once as LDL', with one system in each
// lane of the vectors. An entry of a system is thus a row of lanes.
type systems[T kernels.Float] struct {
	*tile[T]
	counts []int // by column, the size of F

	// The batch. Row i of system j is component picks[i*lanes+j]. A row that it
	// does not use has the component rank, whose entries in Q are zeros.
	size, lanes int
	picks       []int32
	inPlace     bool // no component has changed its row

	lower        []T // L, with entry (i, k) in row i*size+k
	row, d       []T // a row of LD; the solution
	inverse, cut []T // 1/D, and the same with zeros for dependent components
}

func newSystems[T kernels.Float](t *tile[T]) *systems[T] {
	lanes := min(t.width, maxLanes)
	vectors := kernels.NewMat[T](4, t.rank*lanes)
	room := max(min(factorBytes/pass.Size[T](), t.rank*t.rank*lanes), t.rank*t.rank*minLanes)
	return &systems[T]{
		tile: t, counts: make([]int, t.width), picks: make([]int32, (t.rank+1)*lanes), lower: kernels.NewMat[T](1, room).Data,
		row: vectors.Row(0), d: vectors.Row(1), inverse: vectors.Row(2), cut: vectors.Row(3),
	}
}

// correct adds to each column of z its solution d, for R in down and the F on
// which free is positive.
func (s *systems[T]) correct(z, down, free kernels.Mat[T]) {
	counts, most := s.counts[:z.Cols], 0
	clear(counts)
	for k := range s.rank {
		for j, v := range free.Row(k) {
			counts[j] += oneIf(v > 0)
		}
	}
	for _, count := range counts {
		most = max(most, count)
	}
	if most == 0 {
		return
	}
	// Gathering the entries of Q pays only if it makes the systems much smaller.
	if s.size, s.inPlace = most, most*most*(most+24) > s.rank*s.rank*s.rank; s.inPlace {
		s.size = s.rank
	}
	lanes := min(len(s.lower)/(s.size*s.size)&^(minLanes-1), maxLanes)
	for lo := 0; lo < z.Cols && s.ctx.Err() == nil; lo += lanes {
		hi := min(lo+lanes, z.Cols)
		s.lanes = hi - lo
		s.pick(down.ColRange(lo, hi), free.ColRange(lo, hi))
		for i := range s.size {
			s.eliminate(i)
		}
		s.substitute()
		s.scatter(z.ColRange(lo, hi))
	}
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// rows returns rows lo to hi-1 of a buffer of the batch.
func (s *systems[T]) rows(buffer []T, lo, hi int) kernels.Mat[T] {
	return kernels.Mat[T]{Rows: hi - lo, Cols: s.lanes, Stride: s.lanes, Data: buffer[lo*s.lanes : hi*s.lanes]}
}

// at returns row i of a buffer of the batch.
func (s *systems[T]) at(buffer []T, i int) []T { return buffer[i*s.lanes:][:s.lanes] }

// pick assigns the free components to rows, and puts the right-hand sides in d.
func (s *systems[T]) pick(down, free kernels.Mat[T]) {
	lanes, unused := s.lanes, int32(s.rank)
	if s.inPlace {
		for k := range s.rank {
			picks := s.picks[k*lanes:][:lanes]
			for j, v := range free.Row(k) {
				picks[j] = unused - int32(oneIf(v > 0))*(unused-int32(k))
			}
		}
		s.rows(s.d, 0, s.size).CopyFrom(down)
		return
	}
	for j := range lanes {
		at := j
		for k := range s.rank {
			s.picks[at], s.d[at] = int32(k), down.Data[k*down.Stride+j]
			at += lanes * oneIf(free.Data[k*free.Stride+j] > 0)
		}
		for ; at < s.size*lanes; at += lanes {
			s.picks[at], s.d[at] = unused, 0
		}
	}
}

// gather sets s.row to row i of each system, up to the diagonal.
func (s *systems[T]) gather(i int) {
	if s.inPlace {
		s.Kernels.MulAT(s.rows(s.row, 0, i+1), s.q.View(i, 0, 1, i+1), pass.RowOf(s.ones[:s.lanes]), kernels.Store)
		return
	}
	q, stride, own := s.q.Data, s.q.Stride, s.picks[i*s.lanes:][:s.lanes]
	for k := range i + 1 {
		row, other := s.at(s.row, k)[:len(own)], s.picks[k*s.lanes:][:len(own)]
		for j, pick := range own {
			row[j] = q[int(pick)*stride+int(other[j])]
		}
	}
}

// eliminate forms row i of L and of D, and takes d through it.
func (s *systems[T]) eliminate(i int) {
	s.gather(i)
	first := i * s.size
	for k := 1; k < i; k++ {
		s.Kernels.DotColumns(s.at(s.row, k), s.rows(s.row, 0, k), s.rows(s.lower, k*s.size, k*s.size+k), kernels.Subtract)
	}
	row, lower := s.rows(s.row, 0, i), s.rows(s.lower, first, first+i)
	s.product(lower.Data, row.Data, s.cut[:len(row.Data)], kernels.Store)
	s.Kernels.DotColumns(s.at(s.row, i), row, lower, kernels.Subtract)
	s.Kernels.DotColumns(s.at(s.d, i), s.rows(s.d, 0, i), lower, kernels.Subtract)

	// A pivot within rounding of zero marks a component that depends on the
	// earlier ones. It is raised to that level, and kept out of the later rows.
	least := T(float64(s.rank+4) * pass.Epsilon[T]())
	picks, inverse, cut := s.picks[i*s.lanes:][:s.lanes], s.at(s.inverse, i), s.at(s.cut, i)
	for j, pivot := range s.at(s.row, i) {
		used := T(oneIf(int(picks[j]) < s.rank))
		if pivot > least {
			inverse[j] = used / pivot
			cut[j] = inverse[j]
		} else {
			inverse[j], cut[j] = used/least, 0
		}
	}
}

// substitute sets d = L'⁻¹·D⁻¹·d.
func (s *systems[T]) substitute() {
	d := s.rows(s.d, 0, s.size).Data
	copy(s.row, d)
	s.product(d, s.row[:len(d)], s.inverse[:len(d)], kernels.Store)
	for i := s.size - 2; i >= 0; i-- {
		below := s.rows(s.d, i+1, s.size)
		column := kernels.Mat[T]{Rows: below.Rows, Cols: s.lanes, Stride: s.size * s.lanes, Data: s.lower[((i+1)*s.size+i)*s.lanes:]}
		s.Kernels.DotColumns(s.at(s.d, i), column, below, kernels.Subtract)
	}
}

// scatter adds the solutions to z.
func (s *systems[T]) scatter(z kernels.Mat[T]) {
	for i := range s.size {
		if s.inPlace {
			s.Kernels.Axpy(z.Row(i), 1, s.at(s.d, i))
			continue
		}
		picks := s.picks[i*s.lanes:][:s.lanes]
		for j, d := range s.at(s.d, i) {
			z.Data[min(int(picks[j]), s.rank-1)*z.Stride+j] += d // which is 0 in an unused row
		}
	}
}
