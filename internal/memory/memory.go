// Package memory tells whether a job can fit in the machine's memory.
package memory

import (
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// ErrTooLarge reports a job that needs more memory than there is.
var ErrTooLarge = errors.New("not enough memory")

// alwaysFits spares small jobs the reading of the limits.
const alwaysFits = 32 << 20

// Limit returns the most bytes that this process can hold: the least of the
// machine's memory, its control group's limit and the address space.
func Limit() float64 { return limit() }

var limit = sync.OnceValue(func() float64 {
	least := min(float64(math.MaxInt), 1<<47)
	for _, provider := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if bytes, err := provider(); err == nil && bytes > 0 {
			least = min(least, float64(bytes))
		}
	}
	return least
})

// Check returns an error with both figures if bytes exceeds [Limit]. The
// format and its arguments name what needs them. Sizes are floats so that a
// product of sizes cannot overflow.
func Check(bytes float64, format string, args ...any) error {
	if bytes <= alwaysFits || bytes <= Limit() {
		return nil
	}
	return fmt.Errorf("%w: %s needs %s, and the limit here is %s",
		ErrTooLarge, fmt.Sprintf(format, args...), Size(bytes), Size(Limit()))
}

// Size spells a number of bytes for people, such as "1.5 GB".
func Size(bytes float64) string {
	units := []string{"bytes", "kB", "MB", "GB", "TB", "PB", "EB"}
	for bytes >= 999.5 && len(units) > 1 {
		bytes, units = bytes/1000, units[1:]
	}
	return fmt.Sprintf("%.3g %s", bytes, units[0])
}
