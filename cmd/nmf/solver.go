package main

import (
	"errors"
	"fmt"

	"github.com/nmf/nmf"
)

// solverFlags say how to lower the objective, and for how long.
type solverFlags struct {
	Solver         nmf.Solver `placeholder:"NAME" help:"One of ${solvers}. Default: auto, the fastest."`
	MaxIter        *int       `placeholder:"N" help:"The most iterations to run. Default: 1000."`
	Tol            *float64   `placeholder:"T" help:"Stop once five iterations gain less than this share; 0 never stops early. Default: 1e-4."`
	StopOnGradient bool       `help:"Stop once the projected gradient has shrunk by the factor --tol instead (pg, cg, qn, as and bpp)."`
	seedFlag
	threadsFlag
	backendFlag
}

func (f *solverFlags) options() (nmf.Options, error) {
	opts := nmf.Options{Solver: f.Solver, StopOnGradient: f.StopOnGradient, Seed: f.Seed, Threads: int(f.Threads), Backend: f.Backend}
	if f.MaxIter != nil {
		if opts.MaxIter = *f.MaxIter; opts.MaxIter < 1 {
			return opts, fmt.Errorf("%w: --max-iter is %d, want at least 1", nmf.ErrOption, opts.MaxIter)
		}
	}
	if f.Tol != nil {
		if opts.Tol = *f.Tol; !(opts.Tol >= 0 && opts.Tol <= 1) {
			return opts, fmt.Errorf("%w: --tol is %g, want a value from 0 to 1", nmf.ErrOption, opts.Tol)
		}
		if opts.Tol == 0 {
			opts.Tol = nmf.NoTol
		}
	}
	return opts, nil
}

// objectiveFlags say what to minimize.
type objectiveFlags struct {
	Loss         nmf.Loss `placeholder:"NAME" help:"frobenius (the default), kl for counts, is for power spectra, or any beta."`
	L1W          float64  `name:"l1-w" placeholder:"X" help:"L1 penalty, which makes W sparse. Try 0.001 to 1."`
	L1H          float64  `name:"l1-h" placeholder:"X" help:"The same for H."`
	L2W          float64  `name:"l2-w" placeholder:"X" help:"L2 penalty, which keeps W small."`
	L2H          float64  `name:"l2-h" placeholder:"X" help:"The same for H."`
	RawPenalties bool     `help:"Take the penalties in the units of V, and hold neither factor's scale."`
}

func (f *objectiveFlags) apply(opts *nmf.Options) {
	opts.Loss, opts.RawPenalties = f.Loss, f.RawPenalties
	opts.PenaltyW, opts.PenaltyH = nmf.Penalty{L1: f.L1W, L2: f.L2W}, nmf.Penalty{L1: f.L1H, L2: f.L2H}
}

// spell returns the flags as a user would type them.
func (f *objectiveFlags) spell() string {
	text := "--loss " + f.Loss.String()
	for i, strength := range []float64{f.L1W, f.L1H, f.L2W, f.L2H} {
		if strength != 0 {
			text += fmt.Sprintf(" --%s %g", [...]string{"l1-w", "l1-h", "l2-w", "l2-h"}[i], strength)
		}
	}
	if f.RawPenalties {
		text += " --raw-penalties"
	}
	return text
}

// entryFlags say how much each entry of V counts.
type entryFlags struct {
	Sigma     string         `placeholder:"FILE" help:"The uncertainty of each entry, laid out like the input."`
	Weights   string         `placeholder:"FILE" help:"The weight of each entry, laid out like the input."`
	Missing   *nmf.Missing   `placeholder:"WHICH" help:"Entries to leave out: nan (the default), absent (also those that a sparse file lacks) or none."`
	Negatives *nmf.Negatives `placeholder:"HOW" help:"What to do with entries below zero: refuse (the default), clip or keep."`
}

// apply also fills in the precision. Where the flags are silent it follows
// earlier, the objective of a saved model or the zero value, except that NaN is missing.
func (f *entryFlags) apply(opts *nmf.Options, in *input, earlier nmf.Objective) error {
	opts.Precision = in.flags.Precision
	opts.Missing, opts.Negatives = max(earlier.Missing, nmf.MissingNaN), earlier.Negatives
	if f.Missing != nil {
		opts.Missing = *f.Missing
	}
	if f.Negatives != nil {
		opts.Negatives = *f.Negatives
	}
	var errs [2]error
	opts.Sigma, errs[0] = in.companion("--sigma", f.Sigma, likeV)
	opts.Weights, errs[1] = in.companion("--weights", f.Weights, likeV)
	return errors.Join(errs[:]...)
}

// startFlags say where the factors start, and which of their entries stay there.
type startFlags struct {
	Init     nmf.Init `placeholder:"NAME" help:"One of ${inits}."`
	Restarts int      `placeholder:"N" help:"Keep the best of N fits; all but the first start at random."`
	W0       string   `name:"w0" placeholder:"FILE" help:"A starting W."`
	H0       string   `name:"h0" placeholder:"FILE" help:"A starting H."`
	Freeze   string   `placeholder:"FILE" help:"Known first columns of W, which are kept. NaN marks a free entry."`
	FreezeH  string   `placeholder:"FILE" help:"Known first rows of H, likewise."`
}

func (f *startFlags) apply(opts *nmf.Options, in *input) error {
	opts.Init, opts.Restarts = f.Init, f.Restarts
	var errs [4]error
	opts.W0, errs[0] = in.companion("--w0", f.W0, likeW)
	opts.H0, errs[1] = in.companion("--h0", f.H0, likeH)
	opts.FrozenW, errs[2] = in.companion("--freeze", f.Freeze, likeW)
	opts.FrozenH, errs[3] = in.companion("--freeze-h", f.FreezeH, likeH)
	return errors.Join(errs[:]...)
}
