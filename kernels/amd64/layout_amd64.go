//go:build !purego

package amd64

import "github.com/nmf/nmf/kernels/internal/abi"

// tiles are the sizes that an instruction set's assembly is written for: the bytes in a
// vector, the vectors in a panel of Mul and of Sweep, the rows of a tile of MulBT,
// and the bytes of A in its strip. Timing chose the last: L1 for AVX-512, L2 for AVX2.
type tiles struct{ bytes, mulVectors, sweepVectors, dotRows, dotBytes int }

func setTiles(single *abi.Table[float32], double *abi.Table[float64], sizes tiles) {
	setLanes(single, sizes.bytes/4, sizes)
	setLanes(double, sizes.bytes/8, sizes)
}

func setLanes[T abi.Float](t *abi.Table[T], lanes int, sizes tiles) {
	t.Lanes = lanes
	t.MulRows, t.MulCols = 6, sizes.mulVectors*lanes
	t.MulBTRows, t.MulBTBytes = sizes.dotRows, sizes.dotBytes
	t.SweepCols = sizes.sweepVectors * lanes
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
