package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/nmf/nmf"
)

func (c *console) onTerminal() bool {
	file, ok := c.stderr.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// showProgress sets opts.Progress to draw a bar, if standard error is a terminal.
func (c *console) showProgress(opts *nmf.Options) (clearBar func()) {
	if !c.onTerminal() {
		return func() {}
	}
	return drawProgress(c.stderr, opts, 100*time.Millisecond)
}

// drawProgress measures against the iteration limit, which most fits stop short of.
func drawProgress(out io.Writer, opts *nmf.Options, every time.Duration) (clearBar func()) {
	const steps = 1000
	bar := progressbar.NewOptions(steps, progressbar.OptionSetWriter(out), progressbar.OptionSetWidth(16),
		progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false))
	limit := float64(cmp.Or(opts.MaxIter, nmf.DefaultMaxIter))
	total, began := limit*float64(max(opts.Restarts, 1)), time.Now()
	done, drawn := 0.0, began
	opts.Progress = func(p nmf.Progress) {
		// Restarts that run side by side report out of order.
		if done = max(done+1, float64(p.Restart)*limit+float64(p.Iteration)); time.Since(drawn) < every {
			return
		}
		drawn = time.Now()
		share := done / total
		left := time.Duration(min(float64(drawn.Sub(began))*max(1/share-1, 0), 1<<62))
		bar.Describe(fmt.Sprintf("iteration %d, loss %.5g, at most %v left", p.Iteration, p.Objective, left.Round(time.Second)))
		_ = bar.Set(min(int(share*steps), steps-1))
	}
	return func() { _ = bar.Clear() }
}
