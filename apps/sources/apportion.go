package sources

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/matrix"
)

// NoTotal says that no species is the total of the others.
const NoTotal = -1

// An Apportionment is a model in the units of the measurements.
type Apportionment struct {
	// Profiles, species by sources, has the mean concentration that each source adds.
	Profiles *mat.Dense `json:"-"`

	// Contributions, sources by samples, has what each source adds to the row
	// Total of V. With [NoTotal], each source's contributions have mean 1 instead.
	Contributions *mat.Dense `json:"-"`
	Total         int        `json:"total"`

	// Residuals has (v − wh)/σ for each entry of V, and NaN for a missing one.
	Residuals *mat.Dense `json:"-"`

	// Q is the sum of their squares. In RobustQ an outlier r counts as
	// [OutlierDistance]·|r|. ExpectedQ is what right uncertainties would give.
	Q         float64 `json:"q"`
	RobustQ   float64 `json:"robust_q"`
	ExpectedQ float64 `json:"expected_q"`

	Species []Species `json:"species"`
}

// Species tells how well a row of V is fitted.
type Species struct {
	// Observed counts its readings, and Outliers those beyond ±[OutlierDistance].
	Observed int `json:"observed"`
	Outliers int `json:"outliers"`

	// QRatio is its part of Q over its part of ExpectedQ, which goes by its number
	// of readings, and RobustQRatio the same for RobustQ. Near 1, the residuals
	// are as large as the uncertainties say. Both are 0 if no Q is expected.
	QRatio       float64 `json:"q_ratio"`
	RobustQRatio float64 `json:"robust_q_ratio"`

	// SignalToNoise is the mean of max(0, v − σ)/σ.
	SignalToNoise float64 `json:"signal_to_noise"`
}

// Apportion describes a model that was fitted to v under opts, which must have
// Sigma. The total is the row of v that holds the sum of all species, measured
// or not, such as the mass of the particles, or else [NoTotal].
func Apportion(m *nmf.Model, v mat.Matrix, opts nmf.Options, total int) (*Apportionment, error) {
	p, err := newProblem(v, opts)
	if err != nil {
		return nil, err
	}
	rows, cols := m.Dims()
	if r, c := v.Dims(); r != rows || c != cols {
		return nil, fmt.Errorf("%w: V is %d x %d, want %d x %d like WH", nmf.ErrShape, r, c, rows, cols)
	}
	if total < NoTotal || total >= rows {
		return nil, fmt.Errorf("%w: the total variable is row %d, want one from 0 to %d", nmf.ErrOption, total, rows-1)
	}
	a := &Apportionment{
		Profiles: mat.DenseCopyOf(m.W), Contributions: mat.DenseCopyOf(m.H), Total: total,
		Residuals: mat.NewDense(rows, cols, nil), ExpectedQ: m.Report.ExpectedQ,
	}
	means := make([]float64, m.Rank())
	for k := range means {
		amounts := a.Contributions.RawRowView(k)
		if means[k] = floats.Sum(amounts) / float64(cols); total != NoTotal {
			floats.Scale(m.W.At(total, k), amounts)
		} else if means[k] > 0 {
			floats.Scale(1/means[k], amounts)
		}
	}
	for i := range rows {
		floats.Mul(a.Profiles.RawRowView(i), means)
	}
	p.scaledResiduals(a.Residuals, m)
	a.judge(p)
	return a, nil
}

// judge works out the figures from the residuals.
func (a *Apportionment) judge(p *problem) {
	a.Species = make([]Species, a.Residuals.RawMatrix().Rows)
	observed := 0
	for i := range a.Species {
		s := &a.Species[i]
		for j, r := range a.Residuals.RawRowView(i) {
			if r = math.Abs(r); math.IsNaN(r) {
				continue
			}
			if s.Observed++; r > OutlierDistance {
				s.Outliers++
			}
			s.QRatio, s.RobustQRatio = s.QRatio+r*r, s.RobustQRatio+r*min(r, OutlierDistance)
			s.SignalToNoise += max(0, p.v.At(i, j)/p.sigma.At(i, j)-1)
		}
		a.Q, a.RobustQ, observed = a.Q+s.QRatio, a.RobustQ+s.RobustQRatio, observed+s.Observed
	}
	for i := range a.Species {
		s, scale := &a.Species[i], 0.0
		if s.Observed > 0 && a.ExpectedQ > 0 {
			scale = float64(observed) / float64(s.Observed) / a.ExpectedQ
		}
		s.QRatio, s.RobustQRatio, s.SignalToNoise = s.QRatio*scale, s.RobustQRatio*scale, s.SignalToNoise/float64(max(s.Observed, 1))
	}
}

// A problem is the readings and their uncertainties, both stored by rows.
type problem struct {
	v, sigma *mat.Dense
	lowest   float64 // readings below it are clipped
}

func newProblem(v mat.Matrix, opts nmf.Options) (*problem, error) {
	switch {
	case v == nil || opts.Sigma == nil:
		return nil, fmt.Errorf("%w: source apportionment needs readings and their uncertainties", nmf.ErrOption)
	case opts.Loss != nmf.Frobenius:
		return nil, fmt.Errorf("%w: source apportionment takes only the frobenius loss, not %v", nmf.ErrOption, opts.Loss)
	case opts.Missing == nmf.MissingAbsent || matrix.IsSparse(opts.Sigma):
		return nil, fmt.Errorf("%w: source apportionment needs dense uncertainties, and NaN for missing readings", nmf.ErrOption)
	}
	rows, cols := v.Dims()
	if r, c := opts.Sigma.Dims(); r != rows || c != cols || rows == 0 || cols == 0 {
		return nil, fmt.Errorf("%w: V is %d x %d and the matrix of uncertainties %d x %d, want the same size and some entries", nmf.ErrShape, rows, cols, r, c)
	}
	if err := fitsDense(rows, cols); err != nil {
		return nil, err
	}
	p := &problem{mat.DenseCopyOf(v), mat.DenseCopyOf(opts.Sigma), math.Inf(-1)}
	if opts.Negatives == nmf.ClipNegatives {
		p.lowest = 0
	}
	return p, nil
}

// scaledResiduals sets dst to (V − WH)/σ, with NaN where an entry has no weight.
func (p *problem) scaledResiduals(dst *mat.Dense, m *nmf.Model) {
	dst.Mul(m.W, m.H)
	for i := range dst.RawMatrix().Rows {
		row, v, sigma := dst.RawRowView(i), p.v.RawRowView(i), p.sigma.RawRowView(i)
		for j, fitted := range row {
			if row[j] = (max(v[j], p.lowest) - fitted) / sigma[j]; math.IsInf(sigma[j], 1) {
				row[j] = math.NaN()
			}
		}
	}
}
