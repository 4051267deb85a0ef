package main

// #include "nmf.h"
import "C"

import (
	"cmp"
	"context"
	"encoding"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/solvers/nnls"
)

// A call is one call from C. Its methods keep the first fault of the arguments in err.
type call struct {
	ctx    context.Context
	stop   func() // ends the watch on the caller's flag
	err    error
	report C.nmf_report
}

func (c *call) fail(kind error, format string, args ...any) {
	if c.err == nil {
		c.err = fmt.Errorf("%w: %s", kind, fmt.Sprintf(format, args...))
	}
}

func codeOf(err error) C.int {
	is := func(a, b error) bool { return errors.Is(err, a) || errors.Is(err, b) }
	switch {
	case err == nil:
		return C.NMF_OK
	case is(nmf.ErrEntry, nnls.ErrEntry):
		return C.NMF_ERROR_ENTRY
	case is(nmf.ErrShape, nnls.ErrShape):
		return C.NMF_ERROR_SHAPE
	case is(nmf.ErrOption, nnls.ErrOption):
		return C.NMF_ERROR_OPTION
	case is(nmf.ErrRange, nnls.ErrRange):
		return C.NMF_ERROR_RANGE
	case errors.Is(err, context.Canceled):
		return C.NMF_ERROR_CANCELLED
	}
	return C.NMF_ERROR_INTERNAL
}

// say sets the report's message, cut to fit.
func (c *call) say(text string) {
	message := c.report.message[:]
	clear(message)
	for i, b := range []byte(strings.ToValidUTF8(text[:min(len(text), len(message)-1)], "")) {
		message[i] = C.char(b)
	}
}

// pollEvery is how often the caller's flag is read.
const pollEvery = 10 * time.Millisecond

// watch ends c.ctx once the flag is set.
func (c *call) watch(flag *C.int32_t) {
	if flag == nil {
		return
	}
	ctx, cancel := context.WithCancel(c.ctx)
	poll := func() {
		if atomic.LoadInt32((*int32)(flag)) != 0 {
			cancel()
		}
	}
	poll()
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for tick := time.Tick(pollEvery); ; {
			select {
			case <-ctx.Done():
				return
			case <-tick:
				poll()
			}
		}
	})
	c.ctx, c.stop = ctx, func() { cancel(); watcher.Wait() }
}

func (c *call) parse(name string, text *C.char, into encoding.TextUnmarshaler) {
	if text == nil {
		return
	}
	if err := into.UnmarshalText([]byte(C.GoString(text))); errors.Is(err, nmf.ErrOption) {
		c.err = cmp.Or(c.err, err)
	} else if err != nil {
		c.fail(nmf.ErrOption, "%s: %v", name, err)
	}
}

func (c *call) options(o *C.nmf_options) nmf.Options {
	if o == nil {
		return nmf.Options{}
	}
	opts := nmf.Options{
		W0: c.optional("w0", o.w0), H0: c.optional("h0", o.h0), Weights: c.optional("weights", o.weights),
		FrozenW: c.optional("frozen_w", o.frozen_w), FrozenH: c.optional("frozen_h", o.frozen_h),
		PenaltyW: nmf.Penalty{L1: float64(o.l1_w), L2: float64(o.l2_w)},
		PenaltyH: nmf.Penalty{L1: float64(o.l1_h), L2: float64(o.l2_h)},
		Tol:      float64(o.tol), MaxIter: int(o.max_iter), Seed: uint64(o.seed),
		Restarts: int(o.restarts), Threads: int(o.threads), Precision: int(o.precision),
	}
	opts.RawPenalties = cmp.Or(opts.PenaltyW, opts.PenaltyH) != nmf.Penalty{}
	c.parse("loss", o.loss, &opts.Loss)
	c.parse("solver", o.solver, &opts.Solver)
	c.parse("init", o.init, &opts.Init)
	c.parse("missing", o.missing, &opts.Missing)
	c.watch(o.cancel)
	return opts
}

func (c *call) nnlsOptions(o *C.nmf_options) nnls.Options {
	if o == nil {
		return nnls.Options{}
	}
	if *o != (C.nmf_options{solver: o.solver, tol: o.tol, max_iter: o.max_iter, threads: o.threads, precision: o.precision, cancel: o.cancel}) {
		c.fail(nmf.ErrOption, "nmf_nnls takes only solver, tol, max_iter, threads, precision and cancel")
	}
	opts := nnls.Options{Tol: float64(o.tol), MaxIter: int(o.max_iter), Threads: int(o.threads), Precision: int(o.precision)}
	c.parse("solver", o.solver, &opts.Method)
	c.watch(o.cancel)
	return opts
}

// deliver hands a model, unless it is nil, to the caller. w may be nil.
func (c *call) deliver(model *nmf.Model, w, h *C.nmf_matrix) {
	if model == nil {
		return
	}
	if w != nil {
		store(w, model.W)
	}
	store(h, model.H)
	r := &model.Report
	c.report = C.nmf_report{
		loss: C.double(r.Loss), objective: C.double(r.Objective), relative_error: C.double(r.RelativeError),
		iterations: C.int64_t(r.Iterations),
	}
	if r.Converged {
		c.report.converged = 1
	}
	c.say(strings.Join(r.Warnings, "; "))
}
