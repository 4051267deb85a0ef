package kernels

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/nmf/nmf/kernels/internal/abi"
)

// Backend names an implementation of the kernels.
type Backend uint8

// The back ends. Those of one architecture are listed from slowest to fastest.
const (
	Auto   Backend = iota // the fastest available, capped by the variable NMF_BACKEND
	Go                    // portable code
	AVX2                  // amd64 with AVX2 and FMA
	AVX512                // amd64 with AVX-512 F, DQ and VL
	NEON                  // arm64
)

var backendNames = []string{Auto: "auto", Go: "go", AVX2: "avx2", AVX512: "avx512", NEON: "neon"}

// ErrBackend reports a back end that is unknown, or that this CPU or build lacks.
var ErrBackend = errors.New("kernels: unusable back end")

// String returns the back end's name in lower case.
func (b Backend) String() string {
	if int(b) >= len(backendNames) {
		return fmt.Sprintf("Backend(%d)", uint8(b))
	}
	return backendNames[b]
}

// MarshalText returns the back end's name.
func (b Backend) MarshalText() ([]byte, error) { return []byte(b.String()), nil }

// UnmarshalText sets b from a name in any letter case.
func (b *Backend) UnmarshalText(text []byte) error {
	i := slices.Index(backendNames, strings.ToLower(string(text)))
	if i < 0 {
		return fmt.Errorf("%w: %q, want one of %s", ErrBackend, text, strings.Join(backendNames, ", "))
	}
	*b = Backend(i)
	return nil
}

// Set is the kernels of one back end for one element type. Get one from [For].
type Set[T Float] struct {
	backend Backend
	table   abi.Table[T]
}

// Backend returns the back end of s, which is never [Auto].
func (s *Set[T]) Backend() Backend { return s.backend }

// Lanes returns the number of elements in a vector, which is 1 for [Go].
func (s *Set[T]) Lanes() int { return s.table.Lanes }

// A layer replaces some kernels of the layer below it.
type layer struct {
	backend Backend
	install func(*abi.Table[float32], *abi.Table[float64])
}

// A level is an available back end.
type level struct {
	single Set[float32]
	double Set[float64]
}

// levels runs from the slowest back end to the fastest.
var levels = stack(assemblyLayers())

func stack(layers []layer) []level {
	top := level{Set[float32]{Go, portable[float32]()}, Set[float64]{Go, portable[float64]()}}
	all := []level{top}
	for _, l := range layers {
		top.single.backend, top.double.backend = l.backend, l.backend
		l.install(&top.single.table, &top.double.table)
		all = append(all, top)
	}
	return all
}

// Available lists the back ends that this CPU and build can run, slowest first.
func Available() []Backend {
	list := make([]Backend, len(levels))
	for i := range levels {
		list[i] = levels[i].double.backend
	}
	return list
}

// For returns the kernels of back end b. For [Auto] that is the back end named
// by the environment variable NMF_BACKEND if it is available, and otherwise the
// fastest. The error wraps [ErrBackend].
func For[T Float](b Backend) (*Set[T], error) {
	wanted := b
	if b == Auto {
		if name := os.Getenv("NMF_BACKEND"); name != "" {
			if err := wanted.UnmarshalText([]byte(name)); err != nil {
				return nil, fmt.Errorf("NMF_BACKEND: %w", err)
			}
		}
	}
	i := slices.IndexFunc(levels, func(l level) bool { return l.double.backend == wanted })
	if i < 0 {
		if b != Auto {
			return nil, fmt.Errorf("%w: %v, want one that this CPU and build have: %v", ErrBackend, b, Available())
		}
		i = len(levels) - 1
	}
	if s, ok := any(&levels[i].single).(*Set[T]); ok {
		return s, nil
	}
	return any(&levels[i].double).(*Set[T]), nil
}
