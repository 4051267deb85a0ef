//go:build !purego

package kernels

import (
	"golang.org/x/sys/cpu"

	"github.com/nmf/nmf/kernels/amd64"
)

func assemblyLayers() []layer {
	x := &cpu.X86
	if !x.HasAVX2 || !x.HasFMA {
		return nil
	}
	layers := []layer{{AVX2, amd64.InstallAVX2}}
	if x.HasAVX512F && x.HasAVX512DQ && x.HasAVX512VL {
		layers = append(layers, layer{AVX512, amd64.InstallAVX512})
	}
	return layers
}
