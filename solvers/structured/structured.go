// Package structured holds the methods whose factors have a particular form:
// local NMF, NMF that is smooth on a graph, and non-negative sparse PCA. They
// take a complete V, without frozen parts or other penalties.
package structured

import (
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/solvers"
	"github.com/nmf/nmf/solvers/mu"
)

// multiplier applies the ratios of a multiplicative method, with or without momentum.
type multiplier[T kernels.Float] struct {
	set      *kernels.Set[T]
	momentum *mu.Momentum[T]
}

// drive returns the method that runs on own, which uses m.
func (m *multiplier[T]) drive(p *solvers.Problem[T], f *pass.Factors[T], own solvers.Method, momentum bool) solvers.Method {
	if m.set = p.Kernels; !momentum {
		return own
	}
	m.momentum = mu.Accelerate(p, f, own.Step)
	return m.momentum
}

// apply multiplies a block by num/den.
func (m *multiplier[T]) apply(block pass.Block[T], num, den kernels.Mat[T]) {
	if m.momentum != nil {
		m.momentum.Apply(block, num, den)
		return
	}
	for k := range block.X.Rows {
		m.set.MulRatio(block.X.Row(k), num.Row(k), den.Row(k), pass.Tiny[T]())
	}
}

// save must see a block that changes other than by apply.
func (m *multiplier[T]) save(block pass.Block[T]) {
	if m.momentum != nil {
		m.momentum.Save(block)
	}
}
