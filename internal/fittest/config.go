// Package fittest lists the configurations that every fit is tested in, and
// checks what every fit promises.
package fittest

import (
	"context"
	"fmt"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
)

// These list every named value, so that a new one is tested by itself.
var (
	Solvers    = named[nmf.Solver]()
	Inits      = named[nmf.Init]()
	Structures = named[nmf.StructureKind]()
)

func named[E interface {
	~int
	String() string
}]() []E {
	var all []E
	for e := E(0); e.String() != strconv.Itoa(int(e)); e++ {
		all = append(all, e)
	}
	return all
}

// Losses has one loss for each kernel.
var Losses = []nmf.Loss{nmf.Frobenius, nmf.KL, nmf.ItakuraSaito, nmf.Beta(1.5)}

// Storage is a way to hold V.
type Storage string

// The storages.
const (
	Rows    Storage = "rows"
	Columns Storage = "columns"
	Sparse  Storage = "sparse"
)

// A Config is one way to run a fit.
type Config struct {
	Solver    nmf.Solver
	Loss      nmf.Loss
	Precision int
	Storage   Storage
}

// Configs returns every configuration.
func Configs() []Config {
	var all []Config
	for _, solver := range Solvers {
		for _, loss := range Losses {
			if loss != nmf.Frobenius && solver != nmf.Auto && solver != nmf.MU {
				continue
			}
			if c := (Config{Solver: solver}); !c.TakesWeights() { // slow, and on the same passes over V as HALS
				all = append(all, Config{solver, loss, 32, Rows}, Config{solver, loss, 64, Sparse})
				continue
			}
			for _, storage := range []Storage{Rows, Columns, Sparse} {
				all = append(all, Config{solver, loss, 64, storage}, Config{solver, loss, 32, storage})
			}
		}
	}
	return all
}

// shortStride thins the configurations under -short. It is prime to the number
// of storages and precisions, so that each of them stays in.
const shortStride = 7

// Each runs test, in parallel, in each configuration that meets all the conditions.
func Each(t *testing.T, test func(*testing.T, Config), conditions ...func(Config) bool) {
	t.Parallel()
	EachAlone(t, func(t *testing.T, c Config) {
		t.Parallel()
		test(t, c)
	}, conditions...)
}

// EachAlone is [Each] for a test that watches the whole process, and so must run alone.
func EachAlone(t *testing.T, test func(*testing.T, Config), conditions ...func(Config) bool) {
	matches := 0
configs:
	for _, c := range Configs() {
		for _, meets := range conditions {
			if !meets(c) {
				continue configs
			}
		}
		if !testing.Short() || matches%shortStride == 0 {
			t.Run(c.String(), func(t *testing.T) { test(t, c) })
		}
		matches++
	}
	if matches == 0 {
		t.Fatal("no configuration meets the conditions")
	}
}

func (c Config) String() string {
	return fmt.Sprintf("%v,%v,%d,%s", c.Solver, c.Loss, c.Precision, c.Storage)
}

// IsFrobenius reports whether the loss is Frobenius.
func (c Config) IsFrobenius() bool { return c.Loss == nmf.Frobenius }

// IsAuto reports whether the solver is the default.
func (c Config) IsAuto() bool { return c.Solver == nmf.Auto }

// IsMonotone reports whether the objective never rises.
func (c Config) IsMonotone() bool { return !c.IsAuto() }

// IsDense reports whether V is dense.
func (c Config) IsDense() bool { return !c.IsSparse() }

// IsSparse reports whether V is sparse.
func (c Config) IsSparse() bool { return c.Storage == Sparse }

// TakesZeros reports whether the loss is defined where V is zero.
func (c Config) TakesZeros() bool { return c.Loss.Beta() > 0 }

// TakesWeights reports whether the solver takes weights and missing entries.
func (c Config) TakesWeights() bool {
	return c.Solver == nmf.Auto || c.Solver == nmf.MU || c.Solver == nmf.HALS
}

// Multiplies reports whether the solver multiplies the factors, and so cannot move a zero.
func (c Config) Multiplies() bool { return c.Solver == nmf.MU || !c.IsFrobenius() }

// Epsilon returns the spacing of the precision's numbers at 1.
func (c Config) Epsilon() float64 { return c.ByPrecision(0x1p-23, 0x1p-52) }

// ByPrecision returns the value that goes with the precision.
func (c Config) ByPrecision(single, double float64) float64 {
	if c.Precision == 32 {
		return single
	}
	return double
}

// Store returns v in the configuration's storage and precision. A sparse v
// stays sparse, with the same entries stored, where the storage is sparse.
func (c Config) Store(v mat.Matrix) mat.Matrix {
	if c.Precision == 32 {
		return store[float32](v, c.Storage)
	}
	return store[float64](v, c.Storage)
}

func store[T kernels.Float](v mat.Matrix, storage Storage) mat.Matrix {
	switch storage {
	case Rows:
		return matrix.AsDense[T](mat.DenseCopyOf(v))
	case Columns:
		return matrix.AsDense[T](mat.DenseCopyOf(v.T())).T()
	}
	sparse, err := matrix.AsSparse[T](v)
	if err != nil {
		panic(err)
	}
	return sparse
}

// Options returns opts with the configuration's solver and loss.
func (c Config) Options(opts nmf.Options) nmf.Options {
	opts.Solver, opts.Loss = c.Solver, c.Loss
	return opts
}

// Try fits v in this configuration.
func (c Config) Try(v mat.Matrix, rank int, opts nmf.Options) (*nmf.Model, error) {
	return nmf.Fit(context.Background(), c.Store(v), rank, c.Options(opts))
}

// T is what the checks need of a test, be it of package testing or of rapid.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Fit is [Config.Try] for a fit that must succeed and pass [Config.Check].
func (c Config) Fit(t T, v mat.Matrix, rank int, opts nmf.Options) *nmf.Model {
	t.Helper()
	model, err := c.Try(v, rank, opts)
	if err != nil {
		t.Fatalf("Fit: %v", err)
	}
	if model.Rank() != rank {
		t.Fatalf("the rank is %d, want %d", model.Rank(), rank)
	}
	c.Check(t, v, opts, model)
	return model
}
