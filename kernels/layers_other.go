//go:build purego || !(amd64 || arm64)

package kernels

func assemblyLayers() []layer { return nil }
