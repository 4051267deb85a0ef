package kernels

func assemblyLayers() []layer { return nil }
