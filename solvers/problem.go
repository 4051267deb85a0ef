package solvers

import (
	"math"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
)

// A Problem is what a method works on.
type Problem[T kernels.Float] struct {
	pass.Machine[T]
	Data *pass.Data[T]

	// X holds W' and H: the start, which the method improves in place.
	X [2]kernels.Mat[T]

	Frozen  [2]Frozen[T]
	Penalty Penalty

	// Past is set in an online fit, whose method is a [Learner].
	Past *Past[T]

	// Accuracy is the relative error in the loss that would disturb stopping.
	Accuracy float64
}

// Rank returns the number of components.
func (p *Problem[T]) Rank() int { return p.X[pass.W].Rows }

// Frozen holds the known entries of one factor. The zero value has none.
type Frozen[T kernels.Float] struct {
	// Known has the values of the first components, and NaN where an entry is free.
	Known kernels.Mat[T]
	// Whole marks the components that have no free entry.
	Whole []bool
	// All is set if no component has a free entry, and Partly if one has both kinds.
	All, Partly bool
}

// NewFrozen returns the given known values of a factor with rank components.
func NewFrozen[T kernels.Float](known kernels.Mat[T], rank int) Frozen[T] {
	f := Frozen[T]{Known: known, Whole: make([]bool, rank), All: known.Rows == rank}
	for k := range known.Rows {
		if f.Whole[k] = !math.IsNaN(pass.Fastest[T]().Summarize(known.Row(k)).Sum); f.Whole[k] {
			continue
		}
		free := 0
		for _, v := range known.Row(k) {
			if math.IsNaN(float64(v)) {
				free++
			}
		}
		f.All, f.Partly = false, f.Partly || free < known.Cols
	}
	return f
}

// Has reports whether the entry of component k on a line is known.
func (f *Frozen[T]) Has(k, line int) bool {
	return k < f.Known.Rows && !math.IsNaN(float64(f.Known.Row(k)[line]))
}

// Impose writes the known values into x, the factor's columns from lo on.
func (f *Frozen[T]) Impose(x kernels.Mat[T], lo int) {
	for k := range f.Known.Rows {
		row := x.Row(k)
		if f.Whole[k] {
			copy(row, f.Known.Row(k)[lo:])
			continue
		}
		for i, v := range f.Known.Row(k)[lo : lo+x.Cols] {
			if !math.IsNaN(float64(v)) {
				row[i] = v
			}
		}
	}
}

// Best keeps the best factors of a method that can step uphill. They are copied
// only when the next step is about to change them, block by block.
type Best[T kernels.Float] struct {
	factors *pass.Factors[T]
	copies  [2]kernels.Mat[T]
	current bool // the factors themselves are the best
}

// NewBest returns the keeper of the factors of p that are not frozen.
func NewBest[T kernels.Float](p *Problem[T], f *pass.Factors[T]) *Best[T] {
	b := &Best[T]{factors: f}
	for side, x := range f.X {
		if !p.Frozen[side].All {
			b.copies[side] = kernels.NewMat[T](x.Rows, x.Cols)
		}
	}
	return b
}

// Keep notes that the factors are the best so far.
func (b *Best[T]) Keep() { b.current = true }

// Save must see each block before a step first changes it.
func (b *Best[T]) Save(block pass.Block[T]) {
	if b.current {
		block.Of(b.copies[block.Side]).CopyFrom(block.X)
	}
}

// Stepped notes that a step has changed the factors.
func (b *Best[T]) Stepped() { b.current = false }

// Restore goes back to the best factors.
func (b *Best[T]) Restore() {
	for _, side := range pass.Sides {
		if saved := b.copies[side]; !b.current && saved.Data != nil {
			b.factors.Edit(side, func(block pass.Block[T]) float64 {
				block.X.CopyFrom(block.Of(saved))
				return 0
			})
		}
	}
	b.current = true
}
