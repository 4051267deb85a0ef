// Package kernels_test fuzzes every kernel, on every back end and in both
// precisions, against the reference. There is a target for each family.
package kernels_test

import (
	"math"
	"slices"
	"testing"

	"github.com/nmf/nmf/internal/kerneltest"
)

func FuzzDense(f *testing.F)       { fuzz(f, kerneltest.Dense, 20, 140, 140) }
func FuzzSparse(f *testing.F)      { fuzz(f, kerneltest.Sparse, 20, 210, 60) }
func FuzzSweeps(f *testing.F)      { fuzz(f, kerneltest.Sweeps, 30, 140, 0) }
func FuzzVectors(f *testing.F)     { fuzz(f, kerneltest.Vectors, 1, 255, 0) }
func FuzzDivergences(f *testing.F) { fuzz(f, kerneltest.Divergences, 6, 100, 0) }

// The bits of a target's options.
const (
	extreme = 1 << iota // mix in subnormals, infinities, NaN and the special value
	misuse              // make some arguments wrong
	place               // and above: where the operands lie
)

// fuzz tries the kernels of a family at sizes up to those given.
func fuzz(f *testing.F, family kerneltest.Family, maxM, maxN, maxK int) {
	members := slices.DeleteFunc(slices.Clone(kerneltest.Kernels), func(k kerneltest.Kernel) bool { return k.Family != family })
	for i := range uint8(len(members)) {
		f.Add(i, uint8(7), uint8(33), uint8(5), uint8(place), uint64(1), 1.0)
		f.Add(i, uint8(1), uint8(67), uint8(19), uint8(extreme), uint64(2), math.SmallestNonzeroFloat64)
		f.Add(i, uint8(5), uint8(3), uint8(0), uint8(extreme|2*place), uint64(3), 1e-40)
		f.Add(i, uint8(4), uint8(17), uint8(9), uint8(misuse|place), uint64(4), 0.0)
	}
	f.Fuzz(func(t *testing.T, member, m, n, k, options uint8, seed uint64, special float64) {
		kernel := members[int(member)%len(members)]
		c := kerneltest.Case{
			M: int(m) % (maxM + 1), N: int(n) % (maxN + 1), K: int(k) % (maxK + 1), Seed: seed,
			Place: kerneltest.Place(options/place) % kerneltest.Places, Extreme: options&extreme != 0, Special: special,
		}
		if options&misuse != 0 {
			kernel.Misuse(t, c)
		} else {
			kernel.Check(t, c)
		}
	})
}
