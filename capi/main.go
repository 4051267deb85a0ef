// Command capi is the C interface, which nmf.h declares and documents:
//
//	go build -buildmode=c-shared -o libnmf.so ./capi
package main

// #include "nmf.h"
import "C"

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/solvers/nnls"
)

// ballast is never touched, so it takes no memory. V is not on Go's heap, which
// would otherwise be so small that the collector ran in every fit. A larger ballast
// costs more in page faults than it saves.
var ballast []byte

func init() { ballast = make([]byte, 16<<20) }

func main() { _ = ballast }

//export nmfGoFit
func nmfGoFit(v, w, h *C.nmf_matrix, options *C.nmf_options, report *C.nmf_report) C.int {
	return guard(report, func(c *call) error {
		data, opts := c.input("V", v), c.options(options)
		if c.checkFactors(v, w, h); c.err != nil {
			return c.err
		}
		model, err := nmf.Fit(c.ctx, data, int(w.cols), opts)
		c.deliver(model, w, h)
		return err
	})
}

//export nmfGoTransform
func nmfGoTransform(v, w, h *C.nmf_matrix, options *C.nmf_options, report *C.nmf_report) C.int {
	return guard(report, func(c *call) error {
		data, opts := c.input("V", v), c.options(options)
		if c.checkFactors(v, w, h); c.err != nil {
			return c.err
		}
		parts := &nmf.Model{
			W:         asGonum(c.input("W", w)),
			Objective: nmf.Objective{Loss: opts.Loss, PenaltyW: opts.PenaltyW, PenaltyH: opts.PenaltyH, RawPenalties: opts.RawPenalties},
		}
		if opts.PenaltyH != (nmf.Penalty{}) {
			parts.Objective.RatesH = slices.Repeat([]nmf.Penalty{opts.PenaltyH}, parts.Rank())
		}
		model, err := parts.Transform(c.ctx, data, opts)
		c.deliver(model, nil, h)
		return err
	})
}

//export nmfGoNNLS
func nmfGoNNLS(a, b, x *C.nmf_matrix, options *C.nmf_options, report *C.nmf_report) C.int {
	return guard(report, func(c *call) error {
		left, right, opts := c.input("A", a), c.input("B", b), c.nnlsOptions(options)
		if c.err != nil {
			return c.err
		}
		if c.checkDense("X", x, a.cols, b.cols); c.err != nil {
			return c.err
		}
		solution, err := nnls.Solve(c.ctx, left, right, opts)
		if solution != nil {
			store(x, solution)
		}
		if err == nil {
			c.report.converged = 1
		} else if errors.Is(err, nnls.ErrNotConverged) {
			c.say(err.Error())
			return nil
		}
		return err
	})
}

// guard runs one call from C, and turns its error or panic into a code and a message.
func guard(report *C.nmf_report, body func(*call) error) (code C.int) {
	c := &call{ctx: context.Background(), stop: func() {}}
	defer func() {
		if value := recover(); value != nil {
			c.say(fmt.Sprint("nmf: internal error: ", value))
			code = C.NMF_ERROR_INTERNAL
		}
		if c.stop(); report != nil {
			*report = c.report
		}
	}()
	err := body(c)
	if err != nil {
		c.say(err.Error())
	}
	return codeOf(err)
}
