package structured

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/nmf/nmf/kernels"
)

// rowSweep is the scratch of [sweepRows].
type rowSweep struct {
	gram    []float64 // W'W, less the share of the row in hand
	row     []float64
	overlap []float64 // row·gram
}

func newRowSweep(rank int) *rowSweep {
	return &rowSweep{make([]float64, rank*rank), make([]float64, rank), make([]float64, rank)}
}

// sweepRows gives each entry of W in turn the value that minimizes
//
//	α/4·‖I - W'W‖² + β·sum(W) - <B,W>
//
// x is W', b is B' and gram is W'W. Each entry changes W'W for the next, so this
// runs on one core. As most rows have one entry that is not zero, it costs a few
// operations for each entry of W, against 2n for the products with V.
func sweepRows[T kernels.Float](s *rowSweep, x, b, gram kernels.Mat[T], alpha, beta float64) {
	rank, inverse := x.Rows, 1/alpha
	for e := range s.gram {
		s.gram[e] = float64(gram.Row(e / rank)[e%rank])
	}
	for i := range x.Cols {
		for k := range s.row {
			s.row[k] = float64(x.Data[k*x.Stride+i])
		}
		s.addRow(-1)
		clear(s.overlap)
		square := 0.0
		for k, w := range s.row {
			if w != 0 {
				floats.AddScaled(s.overlap, w, s.gram[k*rank:][:rank])
				square += w * w
			}
		}
		for k, w := range s.row {
			own := s.gram[k*rank+k]
			linear := (float64(b.Data[k*b.Stride+i])-beta)*inverse - s.overlap[k] + w*own
			next := bestEntry(1-own-square+w*w, linear, w)
			if next != w {
				x.Data[k*x.Stride+i] = T(next)
				floats.AddScaled(s.overlap, next-w, s.gram[k*rank:][:rank])
				s.row[k], square = next, square+next*next-w*w
			}
		}
		s.addRow(1)
	}
}

// addRow adds sign times the row's share to gram.
func (s *rowSweep) addRow(sign float64) {
	for k, w := range s.row {
		if w != 0 {
			floats.AddScaled(s.gram[k*len(s.row):][:len(s.row)], sign*w, s.row)
		}
	}
}

// bestEntry returns the z >= 0 that maximizes -z⁴/4 + c2·z²/2 + c1·z.
func bestEntry(c2, c1, guess float64) float64 {
	if c1 <= 0 && 2*c2*c2*c2 <= 27*c1*c1 {
		return 0
	}
	return largestRoot(c2, c1, guess)
}

// largestRoot solves z³ - c2·z - c1 = 0 by Newton's method, which converges
// from any point where the cubic rises and is convex.
func largestRoot(c2, c1, z float64) float64 {
	if c2 > z*z {
		z = math.Sqrt(c2)
	}
	if 3*z*z-c2 < 1e-9 {
		z += math.Cbrt(math.Abs(c1))
	}
	for range 200 {
		step := (z*(z*z-c2) - c1) / (3*z*z - c2)
		if z -= step; !(math.Abs(step) > 1e-5*z) {
			break
		}
	}
	return z
}
