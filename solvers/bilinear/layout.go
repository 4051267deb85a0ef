// Package bilinear fits a set of m×n matrices by A_k ≈ L·D_k·R, with
// non-negative L (m×l), D_k (l×r) and R (r×n) (Li and Zhang 2009).
//
// The matrices are interleaved in groups, with k running fastest. A group then
// goes through each product as one wide matrix, however small its members are.
package bilinear

import (
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
)

// A Stack is a set of matrices in groups of width, the last filled with zeros.
// Entry (i, j) of member k of group g is All[i, (g·cols + j)·width + k].
type Stack[T kernels.Float] struct {
	All                kernels.Mat[T]
	count, cols, width int
}

func newStack[T kernels.Float](count, rows, cols int) Stack[T] {
	// Wide groups suit the kernels, and many groups suit the cores.
	width := min(count, 8)
	for width < 64 && count >= 16*width {
		width *= 2
	}
	s := Stack[T]{count: count, cols: cols, width: width}
	s.All = kernels.NewMat[T](rows, s.groups()*cols*width)
	return s
}

func (s Stack[T]) groups() int { return (s.count + s.width - 1) / s.width }

// group returns group g, with a row for each row of its members.
func (s Stack[T]) group(g int) kernels.Mat[T] {
	return s.All.ColRange(g*s.cols*s.width, (g+1)*s.cols*s.width)
}

// slice returns row i of a group, with a column for each member.
func (s Stack[T]) slice(group kernels.Mat[T], i int) kernels.Mat[T] {
	return kernels.Mat[T]{Rows: group.Cols / s.width, Cols: s.width, Stride: s.width, Data: group.Row(i)}
}

// Member calls visit with each entry of matrix k.
func (s Stack[T]) Member(k int, visit func(i, j int, v T)) {
	group := s.group(k / s.width)
	for i := range group.Rows {
		row := group.Row(i)[k%s.width:]
		for j := range s.cols {
			visit(i, j, row[j*s.width])
		}
	}
}

// Pack returns the stack of the matrices in set.
func Pack[T kernels.Float](m pass.Machine[T], set []kernels.Mat[T]) Stack[T] {
	s := newStack[T](len(set), set[0].Rows, set[0].Cols)
	lines := m.NewScratch(s.width, s.cols)
	m.Pool.Run(s.groups(), func(worker, g int) {
		members, group := set[g*s.width:min((g+1)*s.width, s.count)], s.group(g)
		rows := lines.Get(worker, len(members), s.cols)
		for i := range group.Rows {
			for k, a := range members {
				copy(rows.Row(k), a.Row(i))
			}
			m.Kernels.Transpose(s.slice(group, i).ColRange(0, len(members)), rows)
		}
	})
	return s
}

// transposed returns the stack of the transposes.
func (s Stack[T]) transposed(m pass.Machine[T]) Stack[T] {
	t := newStack[T](s.count, s.cols, s.All.Rows)
	m.Pool.Run(s.groups(), func(_, g int) {
		from, to := s.group(g), t.group(g)
		for i := range from.Rows {
			kernels.Mat[T]{Rows: s.cols, Cols: s.width, Stride: to.Stride, Data: to.Data[i*s.width:]}.CopyFrom(s.slice(from, i))
		}
	})
	return t
}
