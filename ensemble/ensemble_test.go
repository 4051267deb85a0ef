package ensemble

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/reference"
	"github.com/nmf/nmf/matrix"
)

// planted returns three parts on rows of their own, and noisy sparse mixtures of them.
func planted(samples int) (parts, v *mat.Dense) {
	rng := reference.Rand(1)
	parts = reference.Fill(24, 3, func(i, k int) float64 {
		if i%3 != k {
			return 0
		}
		return 1 + rng.Float64()
	})
	amounts := reference.Fill(3, samples, func(k, _ int) float64 { return float64(1+k) * max(0, rng.NormFloat64()) })
	return parts, reference.Map(reference.Product(parts, amounts), func(x float64) float64 { return x * math.Exp(0.1*rng.NormFloat64()) })
}

func TestConsensus(t *testing.T) {
	parts, v := planted(80)
	for _, opts := range []nmf.Options{{}, {Loss: nmf.KL}, {Precision: 32}, {PenaltyH: nmf.Penalty{L1: 0.01}}} {
		opts.Restarts = 8
		m, agreement, err := Consensus(t.Context(), v, 3, opts)
		if err != nil {
			t.Fatal(err)
		}
		if angle := reference.MeanAngle(m.W, parts); angle > 3 || m.Report.Shares[0] < m.Report.Shares[1] || m.Report.Shares[1] < m.Report.Shares[2] {
			t.Errorf("%+v: off by %.1f degrees, with shares %v", opts, angle, m.Report.Shares)
		}
		if loss := reference.Loss(v, m.W, m.H, opts.Loss.Beta()); math.Abs(loss/m.Report.Loss-1) > 1e-3 {
			t.Errorf("%+v: the loss is %g, but %g is reported", opts, loss, m.Report.Loss)
		}
		if agreement.Restarts != 8 || slices.ContainsFunc(agreement.Stability, func(s Stability) bool { return s.Found < 0.7 }) {
			t.Errorf("%+v: the agreement is %+v", opts, agreement)
		}
		opts.Threads = 1
		if again, _, err := Consensus(t.Context(), v, 3, opts); err != nil || !mat.Equal(again.H, m.H) {
			t.Errorf("%+v: one thread gives another result, or the error %v", opts, err)
		}
	}
}

func TestConsensusOfZeros(t *testing.T) {
	if m, _, err := Consensus(t.Context(), mat.NewDense(4, 5, nil), 2, nmf.Options{}); err != nil || mat.Sum(m.H) != 0 {
		t.Errorf("got %+v with error %v", m, err)
	}
}

func TestBootstrapNarrowsWithMoreSamples(t *testing.T) {
	var widths []float64
	for _, samples := range []int{60, 960} {
		parts, dense := planted(samples)
		v, _ := matrix.AsSparse[float64](dense)
		m, err := nmf.Fit(t.Context(), v, 3, nmf.Options{})
		if err != nil {
			t.Fatal(err)
		}
		b, err := Bootstrap(t.Context(), m, v, nmf.Options{}, Resampling{Resamples: 40, Block: 3})
		if err != nil {
			t.Fatal(err)
		}
		pairs, _ := nmf.Match(&nmf.Model{W: parts}, m)
		covered := 0
		for _, pair := range pairs {
			scale := mat.Sum(m.W.ColView(pair.B)) / mat.Sum(parts.ColView(pair.A))
			for i := pair.A; i < 24; i += 3 {
				if x := scale * parts.At(i, pair.A); b.Lower.At(i, pair.B) <= x && x <= b.Upper.At(i, pair.B) {
					covered++
				}
			}
		}
		if covered < 15 || b.Stability[2].Found < 0.9 {
			t.Errorf("%d samples: %d of 24 true values are covered, and the stability is %v", samples, covered, b.Stability)
		}
		widths = append(widths, mat.Sum(b.Upper)-mat.Sum(b.Lower))
		if again, err := Bootstrap(t.Context(), m, v, nmf.Options{Threads: 1}, b.Resampling); err != nil || !mat.Equal(again.Upper, b.Upper) {
			t.Errorf("one thread gives other intervals, or the error %v", err)
		}
	}
	if ratio := widths[0] / widths[1]; ratio < 2.5 || ratio > 6 {
		t.Errorf("16 times the samples narrow the intervals %.1f times, want about 4", ratio)
	}
}

func TestDrawKeepsBlocksTogether(t *testing.T) {
	drawn, runs := draw(reference.Rand(3), 1000, 250), 0
	for _, j := range slices.Compact(slices.Clone(drawn)) {
		if !slices.Contains(drawn, (j+1)%1000) {
			runs++
		}
	}
	if len(drawn) != 1000 || runs < 1 || runs > 4 {
		t.Errorf("drew %d samples in %d runs, want 1000 in up to 4", len(drawn), runs)
	}
}

func TestRefusalsAndCancellation(t *testing.T) {
	parts, v := planted(20)
	for _, opts := range []nmf.Options{{Restarts: 1}, {Restarts: -1}, {W0: parts}, {Init: nmf.InitNNDSVD}} {
		if _, _, err := Consensus(t.Context(), v, 3, opts); !errors.Is(err, nmf.ErrOption) {
			t.Errorf("%+v: the error is %v", opts, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	m, _, err := Consensus(ctx, v, 3, nmf.Options{})
	if m == nil || err != context.Canceled {
		t.Fatalf("a cancelled consensus gives %v and the error %v", m, err)
	}
	if _, err := Bootstrap(ctx, m, v, nmf.Options{}, Resampling{}); err != context.Canceled {
		t.Errorf("a cancelled bootstrap gives the error %v", err)
	}
	for _, how := range []Resampling{{Resamples: 1}, {Resamples: MaxResamples + 1}, {Block: 11}, {Level: 1}} {
		if _, err := Bootstrap(t.Context(), m, v, nmf.Options{}, how); !errors.Is(err, nmf.ErrOption) {
			t.Errorf("%+v: the error is %v", how, err)
		}
	}
}
