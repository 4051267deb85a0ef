package kernels

import (
	"cmp"
	"runtime"

	"github.com/klauspost/cpuid/v2"
)

// Processor describes a CPU.
type Processor struct {
	Name   string
	Cores  int // physical cores that this process may use
	L1, L2 int // data cache of one core, in bytes
}

// CPU describes this machine's processor, with modest defaults for whatever it
// does not report.
func CPU() Processor {
	c := &cpuid.CPU
	return Processor{
		Name:  cmp.Or(c.BrandName, runtime.GOARCH),
		Cores: min(cmp.Or(max(c.PhysicalCores, 0), runtime.NumCPU()), runtime.NumCPU()),
		L1:    cmp.Or(max(c.Cache.L1D, 0), 32<<10),
		L2:    cmp.Or(max(c.Cache.L2, 0), 512<<10),
	}
}
