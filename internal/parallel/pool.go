// Package parallel runs loops on a pool of workers. Callers cut their work into
// chunks from its shape alone and add partial results in chunk order, so that
// no result depends on the number of workers.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// spinFor is how long an idle worker polls before it sleeps. Waking one costs
// tens of microseconds, which is a whole iteration of a small fit.
const spinFor = 100 * time.Microsecond

// A Pool is a set of workers, of which the caller of [Pool.Run] is number 0.
// One goroutine at a time may use it.
type Pool struct {
	workers  []worker
	task     func(worker, chunk int)
	round    atomic.Uint32 // counts calls of Run
	_        [64]byte
	pending  atomic.Int64 // chunks of this round that are not finished
	panicked atomic.Pointer[any]
	closed   atomic.Bool
	started  int // workers that are running, the caller included
	running  sync.WaitGroup
}

// worker has a cache line to itself.
type worker struct {
	// share is the range of chunks that is left to this worker, as
	// first<<32|end. The owner takes from the front and others from the back,
	// so a chunk tends to meet the same cache in every round.
	share  atomic.Uint64
	asleep atomic.Bool
	wake   chan struct{}
	_      [104]byte
}

// NewPool returns a pool of the given size, or of GOMAXPROCS if that is 0.
// Workers start when a loop first has chunks for them.
func NewPool(threads int) *Pool {
	if threads <= 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	p := &Pool{workers: make([]worker, threads), started: 1}
	for i := range p.workers {
		p.workers[i].wake = make(chan struct{}, 1)
	}
	return p
}

// Threads returns the number of workers.
func (p *Pool) Threads() int { return len(p.workers) }

// Close ends the workers and waits for them.
func (p *Pool) Close() {
	p.closed.Store(true)
	p.announce(p.started)
	p.running.Wait()
}

// Run calls task once for each chunk from 0 to chunks-1 and returns when all
// are done. Calls with the same worker number never overlap. A panic in a task
// is raised again in the caller. Run allocates nothing, so a hot loop should
// make its task value once.
func (p *Pool) Run(chunks int, task func(worker, chunk int)) {
	active := min(chunks, len(p.workers))
	if active <= 1 {
		for chunk := range chunks {
			task(0, chunk)
		}
		return
	}
	p.task = task
	p.pending.Store(int64(chunks))
	for w := range active {
		first, end := Span(chunks, active, w, 1)
		p.workers[w].share.Store(uint64(first)<<32 | uint64(end))
	}
	for ; p.started < active; p.started++ {
		id := p.started
		p.running.Go(func() { p.serve(id) })
	}
	p.announce(active)
	p.drain(0)
	p.workers[0].await(func() bool { return p.pending.Load() == 0 })
	if value := p.panicked.Swap(nil); value != nil {
		panic(*value)
	}
}

// announce starts a round and wakes the first n workers.
func (p *Pool) announce(n int) {
	p.round.Add(1)
	for w := 1; w < n; w++ {
		p.workers[w].rouse()
	}
}

func (p *Pool) serve(id int) {
	for {
		seen := p.round.Load()
		if p.closed.Load() {
			return
		}
		p.drain(id)
		p.workers[id].await(func() bool { return p.round.Load() != seen })
	}
}

// drain runs worker id's own chunks, then any that others have not begun. A
// worker that the system has paused therefore holds up one chunk at most.
func (p *Pool) drain(id int) {
	done := int64(0)
	for k := range p.workers {
		owner := &p.workers[(id+k)%len(p.workers)]
		for chunk, ok := owner.take(k == 0); ok; chunk, ok = owner.take(k == 0) {
			p.call(id, chunk)
			done++
		}
	}
	if done > 0 && p.pending.Add(-done) == 0 && id != 0 {
		p.workers[0].rouse()
	}
}

func (p *Pool) call(id, chunk int) {
	defer func() {
		if value := recover(); value != nil {
			kept := value
			p.panicked.CompareAndSwap(nil, &kept)
		}
	}()
	p.task(id, chunk)
}

func (w *worker) take(front bool) (chunk int, ok bool) {
	for {
		share := w.share.Load()
		first, end := share>>32, share&(1<<32-1)
		switch {
		case first >= end:
			return 0, false
		case front && w.share.CompareAndSwap(share, share+1<<32):
			return int(first), true
		case !front && w.share.CompareAndSwap(share, share-1):
			return int(end - 1), true
		}
	}
}

// await returns once ready holds. Whoever makes it hold must call rouse.
func (w *worker) await(ready func() bool) {
	for start := time.Now(); time.Since(start) < spinFor; {
		for range 256 {
			if ready() {
				return
			}
		}
	}
	for {
		w.asleep.Store(true)
		if ready() {
			w.asleep.Store(false)
			return
		}
		<-w.wake
	}
}

func (w *worker) rouse() {
	if w.asleep.Load() {
		select {
		case w.wake <- struct{}{}:
		default:
		}
	}
}
