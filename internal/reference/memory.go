package reference

import "runtime"

// Allocated returns the bytes that the process allocates while run runs. As
// nothing that is freed is taken off, this bounds the peak from above.
func Allocated(run func()) float64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	run()
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}
