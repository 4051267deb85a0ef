package imagehash

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/parallel"
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
)

// Duplicates returns the groups of hashes in which each is at most threshold
// from another. A group has two or more positions, in order, and the groups are
// in the order of their first. All pairs are compared, on that many threads, or
// on all cores if that is 0.
func Duplicates(ctx context.Context, hashes []Hash, threshold float64, threads int) ([][]int, error) {
	if !(threshold >= 0) {
		return nil, fmt.Errorf("%w: the threshold is %g, want at least 0", nmf.ErrOption, threshold)
	}
	if len(hashes) == 0 {
		return nil, nil
	}
	n := len(hashes)
	values, squares := kernels.NewMat[float64](n, len(hashes[0].values)), make([]float64, n)
	for i, h := range hashes {
		if err := checkComparable(hashes[0], h); err != nil {
			return nil, fmt.Errorf("hashes 0 and %d: %w", i, err)
		}
		row := values.Row(i)
		for j, v := range h.values {
			row[j] = float64(v)
		}
		squares[i] = h.dot(h)
	}

	const tile = 96
	pool, set, sets := parallel.NewPool(threads), pass.Fastest[float64](), newForest(n)
	defer pool.Close()
	// Most pairs fail a test without roots, since 2‖a‖‖b‖ <= ‖a‖² + ‖b‖².
	nearShare := (1 - threshold*threshold/2 - 1e-9) / 2
	pool.Run((n+tile-1)/tile, func(_, chunk int) {
		lo, hi := chunk*tile, min(n, (chunk+1)*tile)
		scratch := kernels.NewMat[float64](hi-lo, tile)
		for from := lo; from < n && ctx.Err() == nil; from += tile {
			to := min(n, from+tile)
			products := scratch.ColRange(0, to-from)
			set.MulBT(products, values.RowRange(lo, hi), values.RowRange(from, to), kernels.Store)
			for i, aa := range squares[lo:hi] {
				for j, ab := range products.Row(i) {
					if bb := squares[from+j]; ab >= nearShare*(aa+bb) && distance(aa, bb, ab) <= threshold {
						sets.join(lo+i, from+j)
					}
				}
			}
		}
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return sets.groups(), nil
}

// A forest holds disjoint sets, each with its least member as the root.
type forest struct {
	sync.Mutex
	parent []int
}

func newForest(n int) *forest {
	f := &forest{parent: make([]int, n)}
	for i := range f.parent {
		f.parent[i] = i
	}
	return f
}

func (f *forest) root(i int) int {
	for f.parent[i] != i {
		f.parent[i] = f.parent[f.parent[i]]
		i = f.parent[i]
	}
	return i
}

func (f *forest) join(i, j int) {
	f.Lock()
	defer f.Unlock()
	i, j = f.root(i), f.root(j)
	f.parent[max(i, j)] = min(i, j)
}

func (f *forest) groups() [][]int {
	groups := make([][]int, len(f.parent))
	for i := range groups {
		groups[f.root(i)] = append(groups[f.root(i)], i)
	}
	return slices.DeleteFunc(groups, func(group []int) bool { return len(group) < 2 })
}
