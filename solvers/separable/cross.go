package separable

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
)

// A Skeleton is the approximation V ≈ UZ that agrees with V on some rows and
// columns: U = V[:,Cols]·V[Rows,Cols]⁻¹ and Z = V[Rows,:].
type Skeleton struct {
	// Rows and Cols are shorter than the rank if no more independent ones were
	// found. The other columns of U and rows of Z are then zero.
	Rows, Cols []int
	U, Z       *mat.Dense

	// EntriesRead counts the entries of V that were asked for, repeats included.
	EntriesRead int64
}

// Cross returns a cross approximation of v, which may have entries of either
// sign, from O((m+n)r) of them. It seeks the r×r submatrix of largest volume. On
// that one, no entry is off by more than (r+1)σ, where σ is singular value r+1
// of V (Goreinov and Tyrtyshnikov 2001). The search is local: it can miss a part
// of V that touches few rows and few columns. Of opts it uses Seed, Threads and
// Backend.
func Cross(ctx context.Context, v mat.Matrix, rank int, opts Options) (*Skeleton, error) {
	j, err := newJob(ctx, v, rank, Options{Seed: opts.Seed, Threads: opts.Threads, Backend: opts.Backend})
	if err != nil {
		return nil, err
	}
	defer j.Pool.Close()
	c := j.eliminate()
	if j.sweep(c); j.stopped() {
		return nil, j.err
	}
	return &Skeleton{c.at[pass.W], c.at[pass.H], j.dense(c.x[pass.W], rank, true), j.dense(c.x[pass.H], rank, false), j.entries}, nil
}

// A cross holds U' and Z, and the rows and the columns of V behind them.
type cross struct {
	x  [2]kernels.Mat[float64]
	at [2][]int
}

const (
	maxFailures = 10 // random lines in a row with no residual, after which V has no more rank
	maxMoves    = 6  // of a pivot, along its row or column
	pivotSlack  = 2  // a pivot moves only to an entry this many times larger
	maxSweeps   = 3
)

// exactOrDominantCross spares the sweeps where they have nothing to improve.
func (j *job) exactOrDominantCross() (c *cross, exact bool) {
	c = j.eliminate()
	if exact = j.exact(j.measure(c.x)); !exact {
		j.sweep(c)
	}
	return c, exact
}

// eliminate is Gaussian elimination with rook pivoting, on only the lines of V
// that the search for a pivot visits.
func (j *job) eliminate() *cross {
	c := new(cross)
	for _, side := range pass.Sides {
		c.x[side] = kernels.NewMat[float64](j.rank, j.len[side])
	}
	k, largest := 0, 0.0
	for failures := 0; k < j.rank && failures < maxFailures && !j.stopped(); {
		// A part that few columns have shows in a row, and the other way round.
		side := [2]pass.Side{pass.H, pass.W}[failures%2]
		floor := max(j.negligible*largest, pass.Tiny[float64]())
		at, size := j.findPivot(c, side, floor)
		if size <= floor {
			failures++
			continue
		}
		j.Kernels.Scale(c.x[pass.W].Row(k), 1/c.x[pass.W].Row(k)[at[pass.W]])
		for _, side := range pass.Sides {
			c.at[side] = append(c.at[side], at[side])
		}
		k, largest, failures = k+1, max(largest, size), 0
	}
	c.x = [2]kernels.Mat[float64]{c.x[pass.W].RowRange(0, k), c.x[pass.H].RowRange(0, k)}
	return c
}

// findPivot starts on a random unused line of a side. Unless that has nothing
// above floor, it leaves the residuals of the pivot's lines in the next rows of c.x.
func (j *job) findPivot(c *cross, side pass.Side, floor float64) (at [2]int, size float64) {
	for at[side] = j.random.IntN(j.len[side]); slices.Contains(c.at[side], at[side]); {
		at[side] = (at[side] + 1) % j.len[side]
	}
	for moves := 0; ; moves++ {
		top := j.residual(c, side, at[side])
		if top.size <= floor {
			return at, top.size
		}
		if top.size <= pivotSlack*size || moves == maxMoves {
			return at, size
		}
		side = side.Other()
		at[side], size = top.col, top.size
	}
}

// residual puts a line of V − UZ in the next row of the other side's factor.
func (j *job) residual(c *cross, side pass.Side, at int) peak {
	k, other := len(c.at[side]), c.x[side.Other()]
	line := j.read(other.RowRange(k, k+1), side, []int{at})
	return j.peakAfter(line, func(_, lo, hi int) {
		j.Kernels.MulAT(line.ColRange(lo, hi), c.x[side].View(0, at, k, 1), other.View(0, lo, k, hi-lo), kernels.Subtract)
		for _, used := range c.at[side.Other()] {
			if used >= lo && used < hi {
				line.Data[used] = 0
			}
		}
	})
}

// sweep chooses the best rows for the columns and the best columns for the rows,
// in turn, and leaves c in the form of a [Skeleton].
func (j *job) sweep(c *cross) {
	scratch := kernels.NewMat[float64](c.x[pass.H].Rows, j.len[pass.H])
	for sweeps := 1; ; sweeps++ {
		c.x[pass.W], c.at[pass.W] = j.maxvol(j.read(c.x[pass.W], pass.H, c.at[pass.H]), c.at[pass.W])
		c.x[pass.H] = j.read(c.x[pass.H], pass.W, c.at[pass.W])
		independent := len(c.at[pass.W]) == len(c.at[pass.H])
		if independent && sweeps >= maxSweeps {
			return
		}
		z := scratch.RowRange(0, c.x[pass.H].Rows)
		z.CopyFrom(c.x[pass.H])
		_, columns := j.maxvol(z, c.at[pass.H])
		if independent && !slices.ContainsFunc(columns, func(column int) bool { return !slices.Contains(c.at[pass.H], column) }) {
			return
		}
		c.at[pass.H] = columns
	}
}
