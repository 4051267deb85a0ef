//go:build !purego

package kernelbench

import "github.com/nmf/nmf/kernels"

var probes = map[kernels.Backend]probe{
	kernels.AVX2:   {32, fmaAVX2, divideAVX2F32, divideAVX2F64, readAVX2},
	kernels.AVX512: {64, fmaAVX512, divideAVX512F32, divideAVX512F64, readAVX512},
}

func fmaAVX2(rounds int)
func divideAVX2F32(rounds int)
func divideAVX2F64(rounds int)
func readAVX2(memory []float64)

func fmaAVX512(rounds int)
func divideAVX512F32(rounds int)
func divideAVX512F64(rounds int)
func readAVX512(memory []float64)
