package nmf_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/internal/reference"
	"github.com/nmf/nmf/matrix"
)

// heldBands serves a matrix in memory, and counts the rows that are read.
type heldBands struct {
	*mat.Dense
	offsets []int
	sync.Mutex
	read, failAfter int
}

func holdBands(v *mat.Dense, sparse bool) *heldBands {
	h := &heldBands{Dense: v, failAfter: math.MaxInt}
	if sparse {
		s, _ := matrix.AsSparse[float64](v)
		lines, _ := s.Lines()
		h.offsets = lines.Ptr
	}
	return h
}

func (h *heldBands) Precision() int { return 64 }
func (h *heldBands) Offsets() []int { return h.offsets }

var errDisk = errors.New("the disk is gone")

func (h *heldBands) Band(lo, hi int, _ *[]byte) (mat.Matrix, error) {
	h.Lock()
	defer h.Unlock()
	if h.read += hi - lo; h.read > h.failAfter {
		return nil, errDisk
	}
	band := h.Slice(lo, hi, 0, h.RawMatrix().Cols)
	if h.offsets != nil {
		return matrix.AsSparse[float64](band)
	}
	return band, nil
}

// A member is a goroutine that stands for a process. Member 0 does the adding.
type member struct {
	index int
	links []chan []float64
}

func (m member) Size() int  { return len(m.links) }
func (m member) Index() int { return m.index }

func (m member) Sum(x []float64) {
	if m.index > 0 {
		m.links[m.index] <- x
		copy(x, <-m.links[m.index])
		return
	}
	for _, link := range m.links[1:] {
		floats.Add(x, <-link)
	}
	for _, link := range m.links[1:] {
		link <- slices.Clone(x)
	}
}

func fitTogether(ctx context.Context, processes int, v matrix.Bands, rank int, opts nmf.BandOptions) (*nmf.Model, error) {
	links := make([]chan []float64, processes)
	for i := range links {
		links[i] = make(chan []float64)
	}
	var others sync.WaitGroup
	defer others.Wait()
	for i := 1; i < processes; i++ {
		own := opts
		own.Group, own.Progress = member{i, links}, nil
		others.Go(func() { _, _ = nmf.FitBands(context.WithoutCancel(ctx), v, rank, own) })
	}
	if processes > 1 {
		opts.Group = member{0, links}
	}
	return nmf.FitBands(ctx, v, rank, opts)
}

// useBandsOf lets small matrices have many bands.
func useBandsOf(t *testing.T, entries float64) {
	usual := pass.BandEntries
	pass.BandEntries = entries
	t.Cleanup(func() { pass.BandEntries = usual })
}

func bandProblem(rows, cols int) *mat.Dense {
	rng := reference.Rand(7)
	return reference.Map(reference.LowRank(rng, rows, cols, 6, 0.1), func(x float64) float64 { return max(x, 0) * float64(rng.IntN(3)) })
}

func TestBandsMatchMemory(t *testing.T) {
	useBandsOf(t, 2000)
	penalty := nmf.Penalty{L1: 0.05, L2: 0.05}
	for _, shape := range [][2]int{{203, 61}, {45, 170}, {7, 50}} {
		v := bandProblem(shape[0], shape[1])
		w0, h0 := reference.Start(v, 4, 1)
		for i, opts := range []nmf.Options{
			{Solver: nmf.HALS}, {Solver: nmf.MU}, {Solver: nmf.MU, Loss: nmf.KL}, {}, {Loss: nmf.KL},
			{Solver: nmf.HALS, Init: nmf.InitRandom, Restarts: 2, PenaltyH: penalty},
			{Solver: nmf.MU, Loss: nmf.KL, PenaltyW: penalty, PenaltyH: penalty},
			{Solver: nmf.HALS, W0: w0, H0: h0}, {Solver: nmf.MU, Loss: nmf.Beta(1.5)}, {Solver: nmf.HALS, Precision: 32},
		} {
			opts.MaxIter, opts.Tol, opts.Threads = 20, nmf.NoTol, 1+i%2
			t.Run(fmt.Sprint(shape, i), func(t *testing.T) {
				for _, sparse := range []bool{false, true} {
					compareBands(t, v, sparse, opts)
				}
			})
		}
	}
}

func compareBands(t *testing.T, v *mat.Dense, sparse bool, opts nmf.Options) {
	whole, _ := holdBands(v, sparse).Band(0, v.RawMatrix().Rows, nil)
	want, err := nmf.Fit(t.Context(), whole, 4, opts)
	if err != nil {
		t.Fatal(err)
	}
	further := opts
	further.MaxIter++
	next, _ := nmf.Fit(t.Context(), whole, 4, further)
	for _, mode := range []struct {
		processes int
		outOfCore bool
	}{{1, false}, {2, false}, {4, false}, {1, true}, {3, true}} {
		got, err := fitTogether(t.Context(), mode.processes, holdBands(v, sparse), 4, nmf.BandOptions{Options: opts, OutOfCore: mode.outOfCore})
		if err != nil {
			t.Fatal(err)
		}
		lo, hi, slack := want.Report.Objective, want.Report.Objective, 1e-9
		switch rows, cols := v.Dims(); {
		case opts.Precision == 32:
			slack = 1e-4
		case mode.outOfCore && opts.Solver == nmf.Auto && (rows < cols || opts.Loss != nmf.Frobenius): // another path
			lo, slack = 0, 0.02
		case mode.outOfCore && opts.Loss != nmf.Frobenius: // half an iteration ahead
			lo = next.Report.Objective
		}
		if o := got.Report.Objective; !(o >= lo*(1-slack) && o <= hi*(1+slack)) {
			t.Errorf("sparse %v, %+v: objective is %.12g, want %.12g to %.12g", sparse, mode, o, lo, hi)
		}
		var residual mat.Dense
		residual.Mul(got.W, got.H)
		residual.Sub(&residual, v)
		if e := mat.Norm(&residual, 2) / mat.Norm(v, 2); math.Abs(e-got.Report.RelativeError) > 1e-5 {
			t.Errorf("sparse %v, %+v: the factors have error %g, and the report says %g", sparse, mode, e, got.Report.RelativeError)
		}
	}
}

func TestOutOfCoreTakesOnePassPerIteration(t *testing.T) {
	useBandsOf(t, 2000)
	for _, v := range []*mat.Dense{bandProblem(200, 60), bandProblem(60, 200)} {
		for _, opts := range []nmf.Options{{}, {Solver: nmf.HALS}, {Solver: nmf.MU}, {Loss: nmf.KL}, {Loss: nmf.KL, Solver: nmf.MU}} {
			for _, sparse := range []bool{false, true} {
				bands, read := holdBands(v, sparse), []int{}
				opts.MaxIter, opts.Tol, opts.Progress = 31, nmf.NoTol, func(nmf.Progress) { read = append(read, bands.read) }
				if _, err := nmf.FitBands(t.Context(), bands, 4, nmf.BandOptions{Options: opts, OutOfCore: true}); err != nil {
					t.Fatal(err)
				}
				if got, want := read[30]-read[0], 30*v.RawMatrix().Rows; got != want {
					t.Errorf("%v, %v, sparse %v: 30 iterations read %d rows, want %d", opts.Solver, opts.Loss, sparse, got, want)
				}
			}
		}
	}
}

func TestBandsScaleWithV(t *testing.T) {
	v, opts := bandProblem(90, 40), nmf.BandOptions{Loss: nmf.KL, MaxIter: 10, OutOfCore: true}
	plain, err := fitTogether(t.Context(), 2, holdBands(v, false), 3, opts)
	v.Scale(0x1p600, v)
	huge, hugeErr := fitTogether(t.Context(), 2, holdBands(v, false), 3, opts)
	if err := errors.Join(err, hugeErr); err != nil {
		t.Fatal(err)
	}
	if !mat.EqualApprox(plain.W, huge.W, 1e-6) {
		t.Error("W changed with the scale of V")
	}
}

func TestCheckpointResumesAndOneProcessCancelsAll(t *testing.T) {
	v, saved := holdBands(bandProblem(90, 40), true), []*nmf.Model{}
	opts := nmf.BandOptions{Solver: nmf.HALS, MaxIter: 12, Tol: nmf.NoTol}
	straight, _ := fitTogether(t.Context(), 3, v, 3, opts)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	opts.Checkpoint = func(m *nmf.Model) error {
		if saved = append(saved, m); len(saved) == 7 {
			cancel()
		}
		return nil
	}
	if m, err := fitTogether(ctx, 3, v, 3, opts); err != context.Canceled || m.Report.Iterations != 7 {
		t.Fatalf("got %v after %d checkpoints, want a cancellation after 7", err, len(saved))
	}
	opts.Checkpoint, opts.MaxIter = nil, 12-5
	opts.Resume = saved[4]
	resumed, err := fitTogether(t.Context(), 2, v, 3, opts)
	if err != nil {
		t.Fatal(err)
	}
	// A model's components are sorted, which changes the order of the sweeps.
	if got, want := resumed.Report.Loss, straight.Report.Loss; math.Abs(got/want-1) > 0.003 || got >= saved[4].Report.Loss {
		t.Errorf("the resumed loss is %g, want %g, and less than %g", got, want, saved[4].Report.Loss)
	}
}

func TestResumeKeepsTheLossAndItsZeros(t *testing.T) {
	v := bandProblem(90, 40)
	earlier, err := nmf.Fit(t.Context(), v, 3, nmf.Options{Loss: nmf.KL, MaxIter: 300, Tol: nmf.NoTol})
	if err != nil {
		t.Fatal(err)
	}
	earlier.W.Apply(func(_, _ int, w float64) float64 { return w * float64(min(int(w*1e4), 1)) }, earlier.W)
	resumed, err := nmf.FitBands(t.Context(), holdBands(v, true), 3, nmf.BandOptions{MaxIter: 1, Resume: earlier})
	if err != nil {
		t.Fatal(err)
	}
	if got, want := resumed.Report.Loss, earlier.Report.Loss; math.Abs(got/want-1) > 1e-6 {
		t.Errorf("the resumed loss is %.9g, want %.9g", got, want)
	}
}

func TestBandsRefuse(t *testing.T) {
	useBandsOf(t, 500)
	v := bandProblem(90, 40)
	expect := func(want string, bands matrix.Bands, opts nmf.Options) {
		t.Helper()
		m, err := nmf.FitBands(t.Context(), bands, 3, nmf.BandOptions{Options: opts, OutOfCore: true})
		if m != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	expect("weights", holdBands(v, false), nmf.Options{Weights: v})
	expect("solver bpp", holdBands(v, false), nmf.Options{Solver: nmf.BlockPivoting})
	expect("frozen", holdBands(v, false), nmf.Options{FrozenW: v.Slice(0, 90, 0, 1)})
	failing := holdBands(v, true)
	failing.failAfter = 700
	expect(errDisk.Error(), failing, nmf.Options{})
	v.Set(77, 5, -1)
	expect("V[77,5] is -1", holdBands(v, true), nmf.Options{})
	v.Set(77, 5, math.NaN())
	expect("takes no missing entries", holdBands(v, false), nmf.Options{Missing: nmf.MissingNaN})
}
