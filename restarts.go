package nmf

import (
	"context"
	"sync"

	"github.com/nmf/nmf/internal/memory"
	"github.com/nmf/nmf/internal/parallel"
	"github.com/nmf/nmf/internal/pass"
)

// sideBySideBytes is the memory that restarts running at once may always take.
const sideBySideBytes = 256 << 20

// restarts runs the fits. As many as memory allows run side by side, each on
// its share of the threads, since separate fits never wait for each other.
func (j *job[T]) restarts(ctx context.Context, m pass.Machine[T], visit func(*Model) error) error {
	count := max(j.Restarts, 1)
	if j.data.Max == 0 {
		count = 1
	}
	lanes := min(count, m.Pool.Threads())
	if needed := float64(lanes) * j.fitBytes(); lanes > 1 && needed > sideBySideBytes {
		lanes = max(1, min(lanes, int(memory.Limit()/8/j.fitBytes())))
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	queue := &restartQueue{count: count, visit: visit, stop: stop, finished: map[int]*Model{}}
	m.Pool.Run(lanes, func(_, lane int) {
		own := m
		if lanes > 1 {
			lo, hi := parallel.Span(m.Pool.Threads(), lanes, lane, 1)
			own.Pool = parallel.NewPool(hi - lo)
			defer own.Pool.Close()
		}
		for restart, ok := queue.take(running); ok; restart, ok = queue.take(running) {
			model, err := j.fit(running, own, restart)
			queue.deliver(restart, model, err)
		}
	})
	if queue.err == nil && (queue.cancelled || queue.visited < count) {
		return ctx.Err()
	}
	return queue.err
}

// A restartQueue hands out the restarts, and visits their models in order.
type restartQueue struct {
	sync.Mutex
	count, taken, visited int
	finished              map[int]*Model // and not yet visited
	visit                 func(*Model) error
	stop                  func()
	cancelled             bool
	err                   error
}

// take returns the next restart. The first is due even if ctx has ended, so
// that there is always a model.
func (q *restartQueue) take(ctx context.Context) (restart int, ok bool) {
	q.Lock()
	defer q.Unlock()
	if q.taken == q.count || q.taken > 0 && ctx.Err() != nil {
		return 0, false
	}
	q.taken++
	return q.taken - 1, true
}

func (q *restartQueue) deliver(restart int, model *Model, err error) {
	q.Lock()
	defer q.Unlock()
	if q.err == nil {
		q.err = err
	}
	for q.finished[restart] = model; q.err == nil && q.finished[q.visited] != nil; q.visited++ {
		next := q.finished[q.visited]
		delete(q.finished, q.visited)
		q.cancelled = q.cancelled || next.Report.Stop == StopCancelled
		q.err = q.visit(next)
	}
	if q.err != nil {
		q.stop()
	}
}
