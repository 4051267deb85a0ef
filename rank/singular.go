package rank

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/memory"
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
	"github.com/nmf/nmf/solvers/svd"
)

const (
	// maxSide is the longest shorter side for which all singular values are
	// found, in time that grows as its cube. Beyond it the energy rule looks
	// at maxLeading of them, unless it is given a highest rank.
	maxSide, maxLeading = 8192, 1000

	// rounding is the error in a share of the sum of squares.
	rounding = 1e-13
)

// singular applies the energy rule or the sum rule.
func (s *surveyor) singular(ctx context.Context) (*Survey, error) {
	if !s.plain() {
		return nil, fmt.Errorf("%w: method %v takes no weights, uncertainties or missing entries: use holdout or error", nmf.ErrOption, s.Method)
	}
	highest := s.shorter()
	if highest > maxSide && s.Method == Sum {
		return nil, fmt.Errorf("%w: the sum rule needs all %d singular values, want at most %d: use energy", nmf.ErrRange, highest, maxSide)
	} else if highest > maxSide {
		highest = maxLeading
	}
	lowest, highest, err := s.bounds(1, highest, s.shorter())
	if err != nil {
		return nil, err
	}
	values, err := s.singularValues(ctx, lowest, highest)
	if err != nil {
		return nil, err
	}
	// Values that are zero to rounding were left out.
	values = append(values, make([]float64, max(0, lowest-len(values)))...)
	energies, shares, wanted := energiesOf(values), floats.CumSum(make([]float64, len(values)), values), 1-s.Delta
	if floats.Scale(1/shares[len(shares)-1], shares); s.Method != Sum {
		shares, wanted = energies, 1-s.Delta*s.Delta
	}
	survey := &Survey{Rank: max(reaching(shares, wanted), lowest)}
	if survey.Rank > min(highest, len(values)) {
		return nil, s.unreached(highest)
	}
	for k := lowest; k <= survey.Rank; k++ {
		survey.Scores = append(survey.Scores, Score{Rank: k, Value: shares[k-1], RelativeError: math.Sqrt(1 - energies[k-1])})
	}
	return survey, nil
}

// plain reports whether every entry of V counts, and equally.
func (s *surveyor) plain() bool {
	return s.baseline.Report.MissingEntries == 0 && s.Fit.Weights == nil && s.Fit.Sigma == nil
}

// energiesOf returns the running sums of the squares of values, which are shares of ‖V‖.
func energiesOf(values []float64) []float64 {
	energies, sum := make([]float64, len(values)), 0.0
	for k, value := range values {
		if sum += value * value; sum > 1-rounding {
			sum = 1
		}
		energies[k] = sum
	}
	return energies
}

// reaching returns the rank at which shares reach wanted, or one more than there are.
func reaching(shares []float64, wanted float64) int {
	below, _ := slices.BinarySearch(shares, wanted-rounding)
	return below + 1
}

// singularValues returns enough singular values for the rule, as shares of ‖V‖.
func (s *surveyor) singularValues(ctx context.Context, lowest, highest int) (values []float64, err error) {
	m, err := pass.NewMachine[float64](s.Fit.Backend, s.Fit.Threads)
	if err != nil {
		return nil, err
	}
	defer m.Pool.Close()
	data, err := s.load(m)
	if err != nil {
		return nil, err
	}
	if s.Method != Sum {
		if values, err = s.leading(ctx, m, data.Data, lowest, highest); values != nil || err != nil {
			return values, err
		}
	}
	side := float64(s.shorter())
	if err := memory.Check(8*side*side, "all %d singular values", s.shorter()); err != nil {
		return nil, fmt.Errorf("%w: %w", nmf.ErrRange, err)
	}
	return allValues(ctx, m, data)
}

// leading returns as many values as the energy rule needs, or nil if finding
// all of them would be quicker. Subspace iteration approaches each value from
// below, so a rank that it passes does pass. It goes on until the rank before
// that one has stopped gaining enough to pass too.
func (s *surveyor) leading(ctx context.Context, m pass.Machine[float64], data *pass.Data[float64], lowest, highest int) ([]float64, error) {
	wanted := 1 - s.Delta*s.Delta
	count, rounds := min(max(8, lowest), highest), 2
	mostVectors := s.shorter() / 48
	if matrix.IsSparse(s.v) {
		mostVectors *= 4
	}
	var earlier []float64
	for {
		effort := svd.Effort{Extra: 8 + count/4, Rounds: rounds}
		size := count + effort.Extra
		if s.shorter() <= maxSide && size > mostVectors {
			return nil, nil
		}
		rows, cols := s.v.Dims()
		if err := memory.Check(32*float64(size)*float64(rows+cols), "%d singular values", size); err != nil {
			return nil, fmt.Errorf("%w: %w", nmf.ErrRange, err)
		}
		triplets, err := svd.Leading(ctx, m, data, count, effort, s.Fit.Seed)
		if err != nil {
			return nil, err
		}
		values := triplets.Values
		floats.Scale(1/math.Sqrt(data.SumSquares), values)
		energies := energiesOf(values)
		short := reaching(energies, wanted) - 1 // the ranks that fall short
		switch {
		case short == 0 || short <= len(earlier) && energies[short-1]-earlier[short-1] < max(wanted-energies[short-1], rounding)/2 && (short < count || count == highest):
			return values, nil
		case short < len(values) || count == highest:
			count, rounds, earlier = min(count, max(short+1, lowest)), 2*rounds, energies
		default:
			// The values to come are no larger than the last.
			last := values[len(values)-1]
			least := float64(count) + (wanted-energies[short-1])/(last*last)
			if least > 2*float64(highest) {
				return values, nil
			}
			count, earlier = min(int(1.5*least), highest), nil
		}
	}
}

// loaded is V, ready for passes.
type loaded struct {
	*pass.Data[float64]
	lines kernels.Mat[float64] // as they are stored, if V is dense
}

// load returns V in float64, clipped if the options say so, and at a scale that
// is safe to square.
func (s *surveyor) load(m pass.Machine[float64]) (loaded, error) {
	tame := func(values kernels.Mat[float64]) (kernels.Mat[float64], kernels.Summary) {
		summary, floor := m.SummarizeMat(values), math.Inf(-1)
		if s.Fit.Negatives == nmf.ClipNegatives {
			floor = 0
		}
		_, exponent := math.Frexp(max(summary.Max, -max(summary.Min, floor)))
		if summary.Min >= floor && max(exponent, -exponent) < 100 {
			return values, summary
		}
		values = values.Clone()
		for i, v := range values.Data {
			values.Data[i] = math.Ldexp(max(v, floor), -exponent)
		}
		return values, m.SummarizeMat(values)
	}
	major := map[bool]pass.Side{false: pass.W, true: pass.H}
	if !matrix.IsSparse(s.v) {
		lines, byColumns := matrix.AsDense[float64](s.v).Lines()
		lines, summary := tame(lines)
		return loaded{pass.NewDense(lines, major[byColumns], summary), lines}, nil
	}
	sparse, err := matrix.AsSparse[float64](s.v)
	if err != nil {
		return loaded{}, err
	}
	lines, byColumns := sparse.Lines()
	values, summary := tame(pass.RowOf(lines.Values))
	lines.Values = values.Row(0)
	return loaded{Data: pass.NewSparse(m, lines, major[byColumns], summary)}, nil
}
