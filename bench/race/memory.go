package main

import (
	"fmt"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/bench/internal/harness"
	"github.com/nmf/nmf/internal/memory"
	"github.com/nmf/nmf/internal/reference"
	"github.com/nmf/nmf/matrix"
)

// A fit may hold this many copies of the factors, and this many bytes more.
const (
	allowedCopies = 12
	allowedBytes  = 30e6
)

// memory prints all that a default fit allocates, less a sparse V's transpose.
// That bounds its peak beyond V from above.
func (r *race) memory() error {
	table := harness.NewTable(r.out, "Peak memory beyond V and a sparse V's transpose", "Case", "Factors", "At most", "Copies of the factors", "Share of the allowance")
	defer r.explain("All that a default fit allocates, which bounds its peak. The allowance is %d copies of the factors plus %s.", allowedCopies, memory.Size(allowedBytes))
	return r.each(r.cases, func(p *problem) (err error) {
		bytes := reference.Allocated(func() { _, err = p.fit(nmf.Options{}) })
		if err != nil {
			return err
		}
		size := 8.0
		if matrix.IsFloat32(p.v) {
			size = 4
		}
		if matrix.IsSparse(p.v) {
			bytes -= float64(harness.Stored(p.v)) * (size + 4)
		}
		m, n := p.v.Dims()
		factors := float64((m+n)*p.Rank) * size
		table.Row(p.Name, memory.Size(factors), memory.Size(bytes), fmt.Sprintf("%.1f", bytes/factors),
			fmt.Sprintf("%.0f%%", 100*bytes/(allowedCopies*factors+allowedBytes)))
		return nil
	})
}
