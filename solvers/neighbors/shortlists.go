package neighbors

import (
	"math"
	"slices"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
)

type neighbor[T kernels.Float] struct {
	distance T
	index    int32
}

func (a neighbor[T]) before(b neighbor[T]) bool {
	return a.distance < b.distance || a.distance == b.distance && a.index < b.index
}

// shortlists holds the count nearest that each column has been offered, nearest
// first. The order of the offers makes no difference.
type shortlists[T kernels.Float] struct {
	count  int
	lists  []neighbor[T]
	bounds []T // the last distance of each list
}

func newShortlists[T kernels.Float](columns, count int) *shortlists[T] {
	far := T(math.Inf(1))
	return &shortlists[T]{count, slices.Repeat([]neighbor[T]{{far, math.MaxInt32}}, columns*count), pass.Fill(make([]T, columns), far)}
}

// offerRow pairs column c with those from first on, at the distances square + offsets - 2·products.
func (s *shortlists[T]) offerRow(c, first int, square T, offsets, products []T) {
	bounds, own := s.bounds[first:][:len(products)], s.bounds[c]
	offsets = offsets[:len(products)]
	for j, product := range products {
		if distance := square + offsets[j] - 2*product; distance <= own || distance <= bounds[j] {
			s.offer(c, neighbor[T]{distance, int32(first + j)})
			s.offer(first+j, neighbor[T]{distance, int32(c)})
			own = s.bounds[c]
		}
	}
}

func (s *shortlists[T]) offer(column int, n neighbor[T]) {
	list := s.lists[column*s.count:][:s.count]
	at := s.count - 1
	if !n.before(list[at]) {
		return
	}
	for ; at > 0 && n.before(list[at-1]); at-- {
		list[at] = list[at-1]
	}
	list[at] = n
	s.bounds[column] = list[s.count-1].distance
}

func (s *shortlists[T]) merge(other *shortlists[T]) {
	if other != nil {
		for e, n := range other.lists {
			s.offer(e/s.count, n)
		}
	}
}

// links returns the matrix with a 1 for each listed pair, both ways.
func (s *shortlists[T]) links() (kernels.CSR[T], error) {
	from, to := make([]int32, 0, 2*len(s.lists)), make([]int32, 0, 2*len(s.lists))
	for e, n := range s.lists {
		column := int32(e / s.count)
		from, to = append(from, column, n.index), append(to, n.index, column)
	}
	pairs, err := matrix.NewCOO(len(s.bounds), len(s.bounds), from, to, pass.Fill(make([]T, len(from)), 1))
	if err != nil {
		return kernels.CSR[T]{}, err
	}
	links, _ := pairs.Lines()
	pass.Fill(links.Values, 1)
	return links, nil
}
