//go:build purego || !amd64

package kernelbench

import "github.com/nmf/nmf/kernels"

var probes map[kernels.Backend]probe
