package nmf

import (
	"context"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/solvers"
	"github.com/nmf/nmf/solvers/separable"
	"github.com/nmf/nmf/solvers/start"
)

// startFromSPA reports false if ctx ended first.
func (j *job[T]) startFromSPA(ctx context.Context, p *solvers.Problem[T], key start.Key) bool {
	x, found, err := separable.Start(ctx, p.Machine, j.data.Filled(p.Machine), j.rank)
	if err != nil {
		return false
	}
	level := start.Level(j.data) / 100
	for _, side := range pass.Sides {
		if found < j.rank {
			start.DrawZeros(p.Machine, x[side].RowRange(found, j.rank), side, level, key)
		}
		if j.multiplicative() {
			start.FillZeros(p.Machine, x[side], level)
		}
	}
	p.X = x
	return true
}
