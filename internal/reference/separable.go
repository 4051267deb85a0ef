package reference

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/nmf/nmf/matrix"
)

// Separable holds the factors of a matrix whose parts are among its columns.
type Separable struct {
	W, HT *mat.Dense // m×r and n×r
	Pure  []int      // the columns that hold one part each, rising
}

// NewSeparable returns W = |normal| and H = [I, |normal|] with unit column sums
// and the identity in random places. Each column of H is then multiplied by
// exp(spread·normal).
func NewSeparable(rng *rand.Rand, m, n, rank int, spread float64) Separable {
	s := NewSymmetricSeparable(rng, n, rank)
	s.W = halfNormal(rng, m, rank)
	for j := range n {
		column := s.HT.RawRowView(j)
		floats.Scale(math.Exp(spread*rng.NormFloat64())/floats.Sum(column), column)
	}
	return s
}

// NewSymmetricSeparable returns W' = H = [I, |normal|], with the identity in random places.
func NewSymmetricSeparable(rng *rand.Rand, n, rank int) Separable {
	s := Separable{HT: halfNormal(rng, n, rank), Pure: slices.Sorted(slices.Values(rng.Perm(n)[:rank]))}
	for k, j := range s.Pure {
		clear(s.HT.RawRowView(j))
		s.HT.Set(j, k, 1)
	}
	s.W = s.HT
	return s
}

func halfNormal(rng *rand.Rand, m, n int) *mat.Dense {
	return Fill(m, n, func(_, _ int) float64 { return math.Abs(rng.NormFloat64()) })
}

// Dense returns WH.
func (s Separable) Dense() *mat.Dense { return Product(s.W, s.HT.T()) }

// Oracle returns WH without forming it.
func (s Separable) Oracle() *matrix.Oracle {
	w, ht := s.W.RawMatrix(), s.HT.RawMatrix()
	return &matrix.Oracle{Rows: w.Rows, Cols: ht.Rows, Entry: func(i, j int) float64 {
		return floats.Dot(w.Data[i*w.Stride:][:w.Cols], ht.Data[j*ht.Stride:][:w.Cols])
	}}
}

// NoiseRank is the rank of a [NoiseTrial].
const NoiseRank = 20

// A NoiseTrial is a matrix from the experiments of Gillis and Vavasis (2014).
type NoiseTrial struct {
	clean, noise *mat.Dense
	pure         int // the first columns, of which number j is part j mod NoiseRank
}

// NewNoiseTrial draws a matrix of 200 rows for experiment 1, 2, 3 or 4.
//
// W is uniform, but in 3 and 4 its singular values fall from 1 to 0.001. In 1
// and 3, H = [I, all midpoints] and the noise pushes the midpoints outwards. In
// 2 and 4, H = [I, I, 200 Dirichlet columns] and the noise is normal.
func NewNoiseTrial(rng *rand.Rand, experiment int) NoiseTrial {
	const m, r = 200, NoiseRank
	w := Uniform(rng, m, r)
	if experiment >= 3 {
		var svd mat.SVD
		var u, v mat.Dense
		svd.Factorize(w, mat.SVDThin)
		svd.UTo(&u)
		svd.VTo(&v)
		w = Product(Product(&u, mat.NewDiagDense(r, floats.LogSpan(make([]float64, r), 1, 0.001))), v.T())
	}
	if experiment%2 == 1 {
		ht := identities(r+r*(r-1)/2, r)
		for j, k := r, 0; k < r; k++ {
			for l := range k {
				ht.Set(j, k, 0.5)
				ht.Set(j, l, 0.5)
				j++
			}
		}
		clean := Product(w, ht.T())
		return NoiseTrial{clean, Fill(m, ht.RawMatrix().Rows, func(i, j int) float64 {
			if j < r {
				return 0
			}
			return clean.At(i, j) - floats.Sum(w.RawRowView(i))/r
		}), r}
	}
	ht, parameters := identities(2*r+200, 2*r), Uniform(rng, 1, r).RawRowView(0)
	for j := 2 * r; j < 2*r+200; j++ {
		column := ht.RawRowView(j)
		for k, alpha := range parameters {
			column[k] = distuv.Gamma{Alpha: alpha, Beta: 1, Src: rng}.Rand()
		}
		floats.Scale(1/floats.Sum(column), column)
	}
	return NoiseTrial{Product(w, ht.T()), Fill(m, 2*r+200, func(_, _ int) float64 { return rng.NormFloat64() }), 2 * r}
}

// identities returns n rows, of which the first pure are those of identity matrices.
func identities(n, pure int) *mat.Dense {
	ht := mat.NewDense(n, NoiseRank, nil)
	for j := range pure {
		ht.Set(j, j%NoiseRank, 1)
	}
	return ht
}

// At returns the matrix with delta times the noise.
func (t NoiseTrial) At(delta float64) *mat.Dense {
	v := mat.DenseCopyOf(t.clean)
	floats.AddScaled(v.RawMatrix().Data, delta, t.noise.RawMatrix().Data)
	return v
}

// Solved reports whether the columns include a pure one for every part.
func (t NoiseTrial) Solved(columns []int) bool {
	var found [NoiseRank]bool
	for _, j := range columns {
		found[j%NoiseRank] = found[j%NoiseRank] || j < t.pure
	}
	return !slices.Contains(found[:], false)
}

// MeanAngle returns the mean angle, in degrees, between the few columns of w and
// those of want, paired in the best way.
func MeanAngle(w, want mat.Matrix) float64 {
	_, r := want.Dims()
	best := math.Inf(1)
	for _, order := range combin.Permutations(r, r) {
		sum := 0.0
		for l, k := range order {
			a, b := mat.Col(nil, k, w), mat.Col(nil, l, want)
			sum += math.Acos(min(floats.Dot(a, b)/floats.Norm(a, 2)/floats.Norm(b, 2), 1))
		}
		best = min(best, sum)
	}
	return best / float64(r) * 180 / math.Pi
}
