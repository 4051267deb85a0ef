//go:build !purego

package kernels

import "github.com/nmf/nmf/kernels/arm64"

// Every arm64 CPU that Go runs on has NEON.
func assemblyLayers() []layer { return []layer{{NEON, arm64.Install}} }
