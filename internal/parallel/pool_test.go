package parallel

import (
	"slices"
	"sync/atomic"
	"testing"
	"time"
)

func TestEveryChunkRunsOnceOnAFreeWorker(t *testing.T) {
	for _, threads := range []int{1, 2, 7} {
		p := NewPool(threads)
		busy := make([]atomic.Bool, threads)
		for round := range 400 {
			calls := make([]int, round%23)
			p.Run(len(calls), func(worker, chunk int) {
				if busy[worker].Swap(true) {
					t.Errorf("worker %d ran two chunks at once", worker)
				}
				calls[chunk]++
				busy[worker].Store(false)
			})
			if i := slices.IndexFunc(calls, func(n int) bool { return n != 1 }); i >= 0 {
				t.Fatalf("%d threads: chunk %d of %d ran %d times", threads, i, len(calls), calls[i])
			}
			if round%100 == 0 {
				time.Sleep(3 * spinFor) // let the workers fall asleep
			}
		}
		p.Close()
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	p := NewPool(2)
	defer p.Close()
	defer func() {
		if got := recover(); got != "chunk 5" {
			t.Errorf("recovered %v", got)
		}
	}()
	p.Run(8, func(_, chunk int) {
		if chunk == 5 {
			panic("chunk 5")
		}
	})
}

func TestPartitionsCoverTheRange(t *testing.T) {
	var bounds []int
	for part := range 3 {
		lo, hi := Span(100, 3, part, 16)
		bounds = append(bounds, lo, hi)
	}
	if want := []int{0, 32, 32, 64, 64, 100}; !slices.Equal(bounds, want) {
		t.Errorf("spans are %v, want %v", bounds, want)
	}
	square := func(i int) float64 { return float64(i * i) }
	if got, want := Balanced(100, 4, 2, square), []int{0, 50, 72, 88, 100}; !slices.Equal(got, want) {
		t.Errorf("balanced bounds are %v, want %v", got, want)
	}
}

func BenchmarkEmptyRound(b *testing.B) {
	p := NewPool(0)
	defer p.Close()
	task := func(_, _ int) {}
	for b.Loop() {
		p.Run(p.Threads(), task)
	}
}
