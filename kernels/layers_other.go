//go:build purego || !amd64

package kernels

func assemblyLayers() []layer { return nil }
