package components

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/memory"
	"github.com/nmf/nmf/internal/parallel"
)

// SideBySide calls fit count times, as many at once as the threads allow, and
// the memory if each copies v and its weights. Each call gets opts with a seed
// of its own and its share of the threads, and with a Progress that numbers the
// restarts of all the calls in turn. The first error ends the rest. The first
// call is made even if ctx has ended.
func SideBySide(ctx context.Context, count int, v mat.Matrix, opts nmf.Options, fit func(ctx context.Context, number int, opts nmf.Options) error) error {
	if opts.Threads < 0 || opts.Threads > nmf.MaxThreads {
		return fmt.Errorf("%w: the number of threads is %d, want a value from 0 to %d", nmf.ErrOption, opts.Threads, nmf.MaxThreads)
	}
	const bytesPerEntry = 48
	rows, cols := v.Dims()
	entries := float64(rows) * float64(cols)
	if sparse, ok := v.(interface{ NNZ() int }); ok && opts.Weights == nil && opts.Sigma == nil {
		entries = float64(sparse.NNZ())
	}
	threads := cmp.Or(opts.Threads, runtime.GOMAXPROCS(0))
	lanes := max(1, min(count, threads, int(min(memory.Limit()/4/(bytesPerEntry*entries), nmf.MaxThreads))))
	workers := parallel.NewPool(lanes)
	defer workers.Close()
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var reporting sync.Mutex
	workers.Run(count, func(_, number int) {
		if number > 0 && running.Err() != nil {
			return
		}
		own := opts
		own.Seed, own.Threads = rand.NewPCG(opts.Seed, uint64(number)).Uint64(), threads/lanes
		if opts.Progress != nil {
			own.Progress = func(p nmf.Progress) {
				reporting.Lock()
				defer reporting.Unlock()
				p.Restart += number * max(opts.Restarts, 1)
				opts.Progress(p)
			}
		}
		if err := fit(running, number, own); err != nil {
			stop(err)
		}
	})
	return cmp.Or(ctx.Err(), context.Cause(running))
}
