// Package kernelbench holds the kernels' benchmarks, and measures the limits of
// the CPU that they are held against. Everything runs on one core.
package kernelbench

import (
	"math"
	"slices"
	"time"

	"github.com/nmf/nmf/kernels"
)

// A probe is the loops that do nothing but reach a back end's limits.
type probe struct {
	vectorBytes        int
	fma                func(rounds int) // probeWidth independent instructions a round
	divide32, divide64 func(rounds int)
	read               func(memory []float64) // a multiple of probeBytes
}

const (
	probeWidth = 12
	probeBytes = 256
)

// A Cost is the least that one call of a kernel has to do.
type Cost struct {
	Flops, Divides float64
	Bytes          float64 // read,
	Footprint      int     // from this many distinct bytes, which decides the cache
}

// A Speed is a rate, in the unit of the limit that binds.
type Speed struct {
	Amount float64 // in one call, in billions
	Rate   float64
	Unit   string  // GFLOP/s, Gdiv/s or GB/s
	Share  float64 // of the limit, or 0 if there is no probe for this CPU
}

var units = [3]string{"GFLOP/s", "Gdiv/s", "GB/s"}

// A load is a call with the amount of one resource that it uses.
type load struct {
	call   func()
	amount float64
}

// probeLoads returns a load for each of the units, or none if the CPU has no probe.
// The portable back end is held against the fastest one's limits.
func probeLoads[T kernels.Float](backend kernels.Backend, footprint int) []load {
	if all := kernels.Available(); backend == kernels.Go {
		backend = all[len(all)-1]
	}
	p, ok := probes[backend]
	if !ok {
		return nil
	}
	divide := p.divide64
	if Size[T]() == 4 {
		divide = p.divide32
	}
	const rounds = 1000
	elements := float64(rounds * probeWidth * p.vectorBytes / Size[T]())
	memory := RandomMat[float64](1, (footprint/probeBytes+1)*probeBytes/8).Row(0)
	return []load{
		{func() { p.fma(rounds) }, 2 * elements},
		{func() { divide(rounds) }, elements},
		{func() { p.read(memory) }, float64(8 * len(memory))},
	}
}

// Limits returns a back end's peak of multiply-adds, its divide rate, and the rate
// at which it reads so many bytes again and again.
func Limits[T kernels.Float](backend kernels.Backend, footprint int) (limits [3]Speed) {
	for i, l := range probeLoads[T](backend, footprint) {
		limits[i] = Speed{Rate: l.amount / Times(l.call)[0] / 1e9, Unit: units[i]}
	}
	return limits
}

// Measure compares a call's time with the time that its slowest resource needs. It
// times the two in turn, as the limits move with the clock and with other loads.
func Measure[T kernels.Float](backend kernels.Backend, call func(), c Cost) (speed Speed) {
	probes := probeLoads[T](backend, c.Footprint)
	calls := []func(){call}
	for _, l := range probes {
		calls = append(calls, l.call)
	}
	seconds := Times(calls...)
	for i, amount := range []float64{c.Flops, c.Divides, c.Bytes} {
		s := Speed{Amount: amount / 1e9, Rate: amount / 1e9 / seconds[0], Unit: units[i]}
		if probes != nil {
			s.Share = amount / seconds[0] / (probes[i].amount / seconds[1+i])
		}
		if speed.Rate == 0 || s.Share > speed.Share {
			speed = s
		}
	}
	return speed
}

// Times returns the seconds of each call, from the fastest of several short
// batches, which the calls take in turn. Slow calls get fewer.
func Times(calls ...func()) []float64 {
	const batches, batchTime, patience = 9, 60 * time.Microsecond, 300 * time.Millisecond
	best := slices.Repeat([]float64{math.Inf(1)}, len(calls))
	repeats := slices.Repeat([]int{1}, len(calls))
	for done, start := 0, time.Now(); done < batches && time.Since(start) < patience; done++ {
		for i, call := range calls {
			if best[i] < 1e-3 {
				call() // brings its operands back into the cache
			}
			elapsed := TimeOf(call, repeats[i])
			for ; elapsed < batchTime; elapsed = TimeOf(call, repeats[i]) {
				repeats[i] *= 2
			}
			best[i] = min(best[i], elapsed.Seconds()/float64(repeats[i]))
		}
	}
	return best
}

// TimeOf returns the time that so many calls take.
func TimeOf(call func(), repeats int) time.Duration {
	start := time.Now()
	for range repeats {
		call()
	}
	return time.Since(start)
}
