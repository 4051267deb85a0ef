//go:build !purego

package amd64

import "github.com/nmf/nmf/kernels/internal/abi"

// setTiles records the sizes that the assembly is written for.
func setTiles[T abi.Float](t *abi.Table[T], lanes, panelVectors, dotRows, sweepVectors int) {
	t.Lanes = lanes
	t.MulRows, t.MulCols, t.MulBTRows = 6, panelVectors*lanes, dotRows
	t.SweepCols = sweepVectors * lanes
	t.TransposeMin = 4
	t.SparseMulCols = 6 * lanes
	t.SampledDivides = true
}

// These put the offsets and constants of package abi into go_asm.h.
//
//lint:file-ignore U1000 used from assembly
type (
	product    abi.Product[float64]
	prefetch   abi.Prefetch
	triangle   abi.Triangle[float64]
	transpose  abi.Transpose[float64]
	sparse     abi.Sparse[float64]
	group      abi.Group
	sweep      abi.Sweep[float64]
	sweepOne   abi.SweepOne[float64]
	vectors    abi.Vectors[float64]
	conversion abi.Conversion[float64]
	terms      abi.Terms[float64]
)

const (
	modeStore    = abi.Store
	modeAdd      = abi.Add
	modeSubtract = abi.Subtract
	modeDivide   = abi.Divide

	prefetchSteps = abi.PrefetchSteps

	groupL1      = abi.GroupL1
	groupInverse = abi.GroupInverse
	groupWithin  = abi.GroupWithin
	groupAcross  = abi.GroupAcross
)
