package solvers

import (
	"errors"
	"flag"
	"math"
	"os"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/reference"
)

// TestMain fixes the seed of the properties. The flag -rapid.seed picks another.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func forAll(t *testing.T, newJob func(chooser) job, property func(*rapid.T, job)) {
	t.Parallel()
	jobs := rapid.Custom(func(t *rapid.T) job {
		return newJob(func(n int) int { return rapid.IntRange(0, n-1).Draw(t, "choice") })
	})
	rapid.Check(t, func(t *rapid.T) { property(t, jobs.Draw(t, "job")) })
}

func TestThreadsChangeNoBit(t *testing.T) {
	forAll(t, richJob, func(t *rapid.T, j job) {
		alone := j.check(t)
		j.opts.Threads = 3
		if shared := j.check(t); !mat.Equal(shared.W, alone.W) || !mat.Equal(shared.H, alone.H) {
			t.Fatalf("three threads changed W by %g and H by %g", reference.Distance(shared.W, alone.W), reference.Distance(shared.H, alone.H))
		}
	})
}

func TestMoreIterationsNeverHurt(t *testing.T) {
	forAll(t, richJob, func(t *rapid.T, j job) {
		short := j.check(t)
		j.opts.MaxIter += 5
		long := j.check(t)
		j.config.CheckNoRise(t, j.v, j.opts, "five more iterations", short.Report.Objective, long.Report.Objective)
	})
}

func TestScalingKeepsRelativeError(t *testing.T) {
	forAll(t, plainJob, func(t *rapid.T, j job) {
		plain := j.check(t)
		j.v = reference.Map(j.v, func(x float64) float64 { return 256 * x })
		scaled := j.check(t)
		if difference := math.Abs(scaled.Report.RelativeError - plain.Report.RelativeError); difference > 0.01*max(1, plain.Report.RelativeError) {
			t.Fatalf("the relative error is %g, want %g as before scaling", scaled.Report.RelativeError, plain.Report.RelativeError)
		}
	})
}

func TestContinuingNeverHurts(t *testing.T) {
	forAll(t, plainJob, func(t *rapid.T, j job) {
		model := j.check(t)
		continued, err := model.Continue(t.Context(), j.config.Store(j.v), nmf.Options{Solver: j.config.Solver, MaxIter: 3})
		if err != nil {
			t.Fatalf("Continue: %v", err)
		}
		j.config.Check(t, j.v, j.opts, continued)
		j.config.CheckNoRise(t, j.v, j.opts, "continuing", model.Report.Objective, continued.Report.Objective)
	})
}
