package solvers

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/reference"
)

func addSeeds(f *testing.F) {
	rng := reference.Rand(1)
	seeds := 200
	if testing.Short() {
		seeds = 20
	}
	for range seeds {
		data := make([]byte, 16+rng.IntN(200))
		for i := range data {
			data[i] = byte(rng.Uint32())
		}
		f.Add(data)
	}
}

// FuzzFit checks valid jobs, plain ones included.
func FuzzFit(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		j := richJob(fromBytes(data))
		defer func() {
			if t.Failed() {
				t.Logf("%#v", j)
			}
		}()
		// Frozen entries that do not suit V can drive the free ones beside them past any bound.
		if j.opts.FrozenW != nil {
			if _, err := j.config.Try(j.v, j.rank, j.opts); errors.Is(err, nmf.ErrRange) {
				t.Skip(err)
			}
		}
		j.check(t)
	})
}

// FuzzFitOfExtremes mixes entries from both ends of the range, and ones that are
// invalid. The fit may refuse them, but never returns a value that is not finite.
func FuzzFitOfExtremes(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		choose := fromBytes(data)
		j := richJob(choose)
		entries := j.v.RawMatrix().Data
		for range 1 + choose(3) {
			entries[choose(min(len(entries), 256))] = oneOf(choose, 0, -1, math.NaN(), math.Inf(1), math.MaxFloat64, math.MaxFloat32,
				math.SmallestNonzeroFloat64, math.SmallestNonzeroFloat32, 1e-300, 1e300, 1e-37, 1e37)
		}
		model, err := j.config.Try(j.v, j.rank, j.opts)
		switch {
		case err == nil:
			r := model.Report
			figures := slices.Concat([]float64{r.Loss, r.Objective, r.RelativeError}, model.W.RawMatrix().Data, model.H.RawMatrix().Data)
			if slices.ContainsFunc(figures, func(x float64) bool { return !(x >= 0 && x <= math.MaxFloat64) }) {
				t.Fatalf("the loss, objective, error, W and H are %v, want finite values >= 0; %#v", figures, j)
			}
		case !errors.Is(err, nmf.ErrEntry) && !errors.Is(err, nmf.ErrRange):
			t.Fatalf("the error is %v, want one about an entry or the range; %#v", err, j)
		}
	})
}
