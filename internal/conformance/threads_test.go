package conformance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/fittest"
)

func TestCancelledFitReturnsItsBest(t *testing.T) {
	v := noisy(30, 20, 3)
	fittest.Each(t, func(t *testing.T, c config) {
		ctx, cancel := context.WithCancel(t.Context())
		opts := iterations(100)
		opts.Progress = func(p nmf.Progress) {
			if p.Iteration == 7 {
				cancel()
			}
		}
		model, err := nmf.Fit(ctx, c.Store(v), 3, c.Options(opts))
		if !errors.Is(err, context.Canceled) || model == nil || model.Report.Stop != nmf.StopCancelled || model.Report.Converged {
			t.Fatalf("the result is %+v with error %v, want a cancelled fit", model, err)
		}
		wantSameFit(t, "cancelled after 7 iterations", model, c.Fit(t, v, 3, iterations(7)))
		if _, err = nmf.Fit(ctx, c.Store(v), 3, c.Options(opts)); !errors.Is(err, context.Canceled) {
			t.Errorf("under an ended context the error is %v, want %v", err, context.Canceled)
		}
	})
}

func TestConcurrentFits(t *testing.T) {
	v := noisy(100, 50, 4)
	fittest.Each(t, func(t *testing.T, c config) {
		stored := c.Store(v)
		fit := func(i int) (*nmf.Model, error) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			opts := nmf.Options{Init: nmf.InitRandom, Seed: uint64(i), Threads: 1, MaxIter: 3}
			if i%4 == 0 {
				opts.Progress = func(nmf.Progress) { cancel() }
			}
			return nmf.Fit(ctx, stored, 4, c.Options(opts))
		}
		var models [32]*nmf.Model
		var errs [32]error
		var group sync.WaitGroup
		for i := range models {
			group.Go(func() { models[i], errs[i] = fit(i) })
		}
		group.Wait()
		for i, model := range models {
			if cancelled := errors.Is(errs[i], context.Canceled); cancelled != (i%4 == 0) || !cancelled && errs[i] != nil {
				t.Fatalf("fit %d has error %v, want every fourth to be cancelled and no other to fail", i, errs[i])
			}
			solo, _ := fit(i)
			wantSameFit(t, fmt.Sprint("fit ", i), model, solo)
		}
	}, func(c config) bool { return c.Storage != fittest.Columns && c.Precision == 64 })
}

func TestModelIsSafeToShare(t *testing.T) {
	v := noisy(30, 20, 3)
	fittest.Each(t, func(t *testing.T, c config) {
		model := c.Fit(t, v, 3, iterations(10))
		var group sync.WaitGroup
		var coded [4]*nmf.Model
		var errs [8]error
		for i := range coded {
			group.Go(func() { coded[i], errs[i] = model.Transform(t.Context(), c.Store(v), iterations(5)) })
			group.Go(func() { _, errs[4+i] = model.Continue(t.Context(), c.Store(v), iterations(5)) })
		}
		group.Wait()
		if err := errors.Join(errs[:]...); err != nil {
			t.Fatal(err)
		}
		wantSameFit(t, "the shared model", model, c.Fit(t, v, 3, iterations(10)))
		for _, other := range coded[1:] {
			wantSameFit(t, "concurrent transforms", other, coded[0])
		}
	}, config.IsAuto)
}

// settledGoroutines counts the goroutines once it is at most want, or after five
// seconds. One that has been waited for may still need a moment to exit.
func settledGoroutines(want int) int {
	for began := time.Now(); runtime.NumGoroutine() > want && time.Since(began) < 5*time.Second; {
		time.Sleep(time.Millisecond)
	}
	return runtime.NumGoroutine()
}

func TestThreadsAreAsAskedAndEnd(t *testing.T) {
	if testing.Short() {
		t.Skip("needs a large matrix")
	}
	v := noisy(2000, 1000, 20)
	fittest.EachAlone(t, func(t *testing.T, c config) {
		stored := c.Store(v)
		before := runtime.NumGoroutine()
		for _, threads := range []int{1, 2, 8, 0} {
			running := 0
			opts := nmf.Options{Init: nmf.InitRandom, Threads: threads, MaxIter: 1}
			opts.Progress = func(nmf.Progress) { running = runtime.NumGoroutine() - before + 1 }
			must(nmf.Fit(t.Context(), stored, 20, c.Options(opts)))(t)
			// The default may be more threads than this matrix has work for.
			if want := cmp.Or(threads, runtime.GOMAXPROCS(0)); running > want || running < min(want, 8) {
				t.Errorf("with Threads %d, %d goroutines ran the fit, want %d", threads, running, want)
			}
			if after := settledGoroutines(before); after > before {
				t.Errorf("with Threads %d, %d goroutines outlived the call", threads, after-before)
			}
		}
	}, config.IsAuto, config.IsDense, func(c config) bool { return c.Precision == 32 && c.Loss.Beta() >= 1 && c.Loss != nmf.Beta(1.5) })
}
