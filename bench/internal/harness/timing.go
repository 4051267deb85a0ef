package harness

import (
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/klauspost/cpuid/v2"

	"github.com/nmf/nmf/kernels"
)

const (
	maxRepeats   = 5
	repeatBudget = 0.15 // seconds
)

// Repeat returns the median of the seconds that run reports. A short run is
// repeated, up to five times.
func Repeat(run func() (seconds float64, err error)) (float64, error) {
	var times []float64
	for spent := 0.0; spent < repeatBudget && len(times) < maxRepeats; {
		seconds, err := run()
		if err != nil {
			return 0, err
		}
		times, spent = append(times, seconds), spent+seconds
	}
	return Median(times), nil
}

// Time is [Repeat] for a function that does not time itself.
func Time(run func() error) (seconds float64, err error) {
	runtime.GC()
	return Repeat(func() (float64, error) {
		began := time.Now()
		err := run()
		return time.Since(began).Seconds(), err
	})
}

// Settle waits until the peer's BLAS threads, which spin after a call, have gone to sleep.
func Settle() { time.Sleep(200 * time.Millisecond) }

// Median returns the middle value, or the mean of the middle two.
func Median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// Machine describes the CPU and what our side runs on it.
func Machine() (string, error) {
	set, err := kernels.For[float64](kernels.Auto)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s (family %d, model %d), %d threads, %s, back end %v",
		cpuid.CPU.BrandName, cpuid.CPU.Family, cpuid.CPU.Model, runtime.GOMAXPROCS(0), runtime.Version(), set.Backend()), nil
}
