package kernels_test

import (
	"slices"
	"testing"

	"github.com/nmf/nmf/internal/kernelbench"
	"github.com/nmf/nmf/kernels"
)

func BenchmarkFloat32(b *testing.B) { benchmark[float32](b) }
func BenchmarkFloat64(b *testing.B) { benchmark[float64](b) }

func benchmark[T kernels.Float](b *testing.B) {
	workloads := slices.Concat(kernelbench.Ranked[T](5), kernelbench.Ranked[T](16), kernelbench.Ranked[T](49), kernelbench.Others[T]())
	forEachBackend(b, func(b *testing.B, set *kernels.Set[T]) {
		for _, w := range workloads {
			b.Run(w.Name, func(b *testing.B) {
				call, cost := w.Prepare(set)
				for b.Loop() {
					call()
				}
				speed := kernelbench.Measure[T](set.Backend(), call, cost)
				b.ReportMetric(speed.Amount*float64(b.N)/b.Elapsed().Seconds(), speed.Unit)
				if speed.Share > 0 {
					b.ReportMetric(100*speed.Share, "%limit")
				}
			})
		}
	})
}

func TestKernelsAllocateNothing(t *testing.T) {
	forEachBackend(t, func(t *testing.T, set *kernels.Set[float32]) {
		for _, w := range slices.Concat(kernelbench.Ranked[float32](2), kernelbench.Others[float32]()) {
			call, _ := w.Prepare(set)
			if n := testing.AllocsPerRun(1, call); n > 0 {
				t.Errorf("%s allocates %v times", w.Name, n)
			}
		}
	})
}

// A runner is a test or a benchmark.
type runner[R any] interface {
	testing.TB
	Run(string, func(R)) bool
}

func forEachBackend[T kernels.Float, R runner[R]](r R, run func(R, *kernels.Set[T])) {
	for _, backend := range kernels.Available() {
		set, err := kernels.For[T](backend)
		if err != nil {
			r.Fatal(err)
		}
		r.Run(backend.String(), func(r R) { run(r, set) })
	}
}
