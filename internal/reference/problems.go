package reference

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/matrix"
)

// Rand returns a generator whose numbers depend on the seed alone.
func Rand(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0x5eed)) }

// Fill returns the m×n matrix of the given entries, which it asks for row by row.
func Fill(m, n int, entry func(i, j int) float64) *mat.Dense {
	d := mat.NewDense(m, n, nil)
	d.Apply(func(i, j int, _ float64) float64 { return entry(i, j) }, d)
	return d
}

// Map returns the matrix of f applied to each entry of v.
func Map(v mat.Matrix, f func(x float64) float64) *mat.Dense {
	m, n := v.Dims()
	return Fill(m, n, func(i, j int) float64 { return f(v.At(i, j)) })
}

// Uniform returns an m×n matrix of entries drawn from [0, 1).
func Uniform(rng *rand.Rand, m, n int) *mat.Dense {
	return Fill(m, n, func(_, _ int) float64 { return rng.Float64() })
}

// Product returns WH.
func Product(w, h mat.Matrix) *mat.Dense {
	var v mat.Dense
	v.Mul(w, h)
	return &v
}

// LowRank returns a positive m×n matrix of the given rank, with each entry
// then multiplied by exp(noise·normal).
func LowRank(rng *rand.Rand, m, n, rank int, noise float64) *mat.Dense {
	skew := func(x float64) float64 { return x*x*x + 0.01 } // keeps the components well apart
	v := Product(Map(Uniform(rng, m, rank), skew), Map(Uniform(rng, rank, n), skew))
	return Map(v, func(x float64) float64 { return x * math.Exp(noise*rng.NormFloat64()) })
}

// Counts returns a sparse m×n table of counts of the given number of events.
// Each event comes from one of several topics, which favour their own rows and columns.
func Counts(rng *rand.Rand, m, n, topics, events int) (*matrix.Sparse[float64], error) {
	row, col, ones := make([]int32, events), make([]int32, events), make([]float64, events)
	near := func(topic, size int) int32 {
		return int32((topic*size/topics + int(math.Pow(rng.Float64(), 3)*float64(size))) % size)
	}
	for e := range ones {
		topic := rng.IntN(topics)
		row[e], col[e], ones[e] = near(topic, m), near(topic, n), 1
	}
	return matrix.NewCOO(m, n, row, col, ones)
}

// Start returns starting factors for v, with entries |normal|·sqrt(mean(v)/rank).
// They are float32 if v is.
func Start(v mat.Matrix, rank int, seed uint64) (w, h mat.Matrix) {
	m, n := v.Dims()
	rng, scale := Rand(seed), math.Sqrt(Mean(v)/float64(rank))
	entry := func(_, _ int) float64 { return math.Abs(rng.NormFloat64()) * scale }
	w, h = Fill(m, rank, entry), Fill(rank, n, entry)
	if matrix.IsFloat32(v) {
		return matrix.AsDense[float32](w), matrix.AsDense[float32](h)
	}
	return w, h
}
