//go:build !purego

package amd64

import "github.com/nmf/nmf/kernels/internal/series"

// constants puts the offsets of the table behind math.h into go_asm.h.
//
//lint:file-ignore U1000 used from assembly
type constants series.Constants

var constants32, constants64 = series.Float32, series.Float64
