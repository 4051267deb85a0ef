package main

// #include "nmf.h"
import "C"

import (
	"bytes"
	"fmt"
	"sync"
	"sync/atomic"
	"unsafe"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
)

// An online is what an nmf_online stands for.
type online struct {
	sync.Mutex
	*nmf.Online
	rank C.int64_t
}

var (
	onlines    sync.Map // from C.nmf_online to *online
	lastOnline atomic.Uintptr
)

// withOnline is [guard] for a call on an online fit.
func withOnline(handle C.nmf_online, report *C.nmf_report, body func(*call, *online) error) C.int {
	return guard(report, func(c *call) error {
		found, ok := onlines.Load(handle)
		if !ok {
			return fmt.Errorf("%w: the online fit was never made, or has been freed", nmf.ErrOption)
		}
		o := found.(*online)
		o.Lock()
		defer o.Unlock()
		return body(c, o)
	})
}

//export nmfGoOnlineNew
func nmfGoOnlineNew(handle *C.nmf_online, rank C.int64_t, halfLife C.double, options *C.nmf_options, report *C.nmf_report) C.int {
	return guard(report, func(c *call) error {
		opts := c.options(options)
		if handle == nil {
			c.fail(nmf.ErrOption, "online is NULL")
		}
		if c.err != nil {
			return c.err
		}
		if opts.W0 != nil { // it outlives the call
			opts.W0 = mat.DenseCopyOf(opts.W0)
		}
		fit, err := nmf.NewOnline(int(rank), opts)
		if err != nil {
			return err
		}
		fit.HalfLife, *handle = float64(halfLife), C.nmf_online(lastOnline.Add(1))
		onlines.Store(*handle, &online{Online: fit, rank: rank})
		return nil
	})
}

//export nmfGoOnlineUpdate
func nmfGoOnlineUpdate(handle C.nmf_online, batch, w, h *C.nmf_matrix, cancel *C.int32_t, report *C.nmf_report) C.int {
	return withOnline(handle, report, func(c *call, o *online) error {
		data := c.input("the batch", batch)
		if c.checkFactors(batch, w, h); c.err == nil {
			c.checkDense("W", w, batch.rows, o.rank)
		}
		if c.err != nil {
			return c.err
		}
		c.watch(cancel)
		model, err := o.Update(c.ctx, data)
		c.deliver(model, w, h)
		return err
	})
}

//export nmfGoOnlineSave
func nmfGoOnlineSave(handle C.nmf_online, state *C.char, size *C.int64_t, report *C.nmf_report) C.int {
	return withOnline(handle, report, func(_ *call, o *online) error {
		if size == nil {
			return fmt.Errorf("%w: size is NULL", nmf.ErrOption)
		}
		var text bytes.Buffer
		if err := o.WriteState(&text); err != nil {
			return err
		}
		if state != nil && int(*size) >= text.Len() {
			copy(unsafe.Slice((*byte)(unsafe.Pointer(state)), text.Len()), text.Bytes())
		}
		*size = C.int64_t(text.Len())
		return nil
	})
}

//export nmfGoOnlineLoad
func nmfGoOnlineLoad(handle C.nmf_online, state *C.char, size C.int64_t, report *C.nmf_report) C.int {
	return withOnline(handle, report, func(_ *call, o *online) error {
		if state == nil || size < 0 || size > maxLength {
			return fmt.Errorf("%w: the state is NULL, or its size of %d is out of range", nmf.ErrOption, size)
		}
		return o.ReadState(bytes.NewReader(unsafe.Slice((*byte)(unsafe.Pointer(state)), size)))
	})
}

//export nmfGoOnlineFree
func nmfGoOnlineFree(handle C.nmf_online) C.int {
	return withOnline(handle, nil, func(*call, *online) error {
		onlines.Delete(handle)
		return nil
	})
}
