//go:build !purego

package arm64

import "github.com/nmf/nmf/kernels/internal/series"

// constants puts the offsets of the table behind math.h into go_asm.h.
//
//lint:file-ignore U1000 used from assembly
type constants series.Constants

const vectorBytes = series.VectorBytes

var constants32, constants64 = series.Float32, series.Float64
