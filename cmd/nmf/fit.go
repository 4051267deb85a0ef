package main

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/mpi"
	"github.com/nmf/nmf/internal/report"
)

type fitCommand struct {
	Input  string   `arg:"" help:"A matrix file, a 10x folder, a folder of images, or - for standard input."`
	Rank   rankFlag `short:"r" placeholder:"R|auto" help:"The number of components. auto chooses it by held-out entries, as 'nmf rank' does."`
	Resume bool     `help:"Go on from the result in --out, and replace it."`

	outputFlags `group:"Output"`
	sharesFlag
	inputFlags     `group:"Input"`
	prepareFlags   `group:"Preparation"`
	objectiveFlags `group:"Objective"`
	entryFlags     `group:"Objective"`
	modelFlags     `group:"Model"`
	solverFlags    `group:"Solver"`
	startFlags     `group:"Start"`
	scaleFlags     `group:"Scale"`
	ensembleFlags  `group:"Reliability"`
	speciesFlags   `group:"Source apportionment"`
}

func (*fitCommand) Help() string {
	return `Finds W and H, both non-negative, with V ≈ WH. W has a row for each row of the file, and H a column for each column. It reads .npy, .npz, .mtx, .csv, .tsv, .xlsx and images, also gzipped.

Examples:

  nmf fit expression.csv --rank 5 --out result
  nmf fit counts.mtx.gz --row-names terms.txt --loss kl --rank 20 --out topics
  nmf fit pbmc/ --top-variable 2000 --scale unit-variance --consensus --rank 10 --out programs
  nmf fit readings.xlsx --transpose --sigma errors.xlsx --rank 6 --out sources
  nmf fit faces/ --model local --rank 25 --out parts
  nmf fit huge.nmfs --out-of-core --loss kl --rank 20 --out topics
  nmf fit expression.csv --resume --out result`
}

// rankFlag is the value of --rank. Its zero value means that there was none.
type rankFlag struct {
	n    int
	auto bool
}

func (r *rankFlag) UnmarshalText(text []byte) (err error) {
	if r.auto = strings.EqualFold(string(text), "auto"); r.auto {
		return nil
	}
	if r.n, err = strconv.Atoi(string(text)); err != nil || r.n < 1 || r.n > nmf.MaxRank {
		return fmt.Errorf("the rank is %q, want auto or a whole number from 1 to %d", text, nmf.MaxRank)
	}
	return nil
}

// Validate is called by the parser.
func (f *fitCommand) Validate() error {
	if f.Input != "" && f.Rank == (rankFlag{}) && !f.Resume {
		return fmt.Errorf("%w: --rank is missing, want the number of components or auto", nmf.ErrOption)
	}
	if f.Rank.auto && (f.Resume || f.Model.set != "") {
		return fmt.Errorf("%w: --rank is auto, but --resume and the bilinear and projective models want a number", nmf.ErrOption)
	}
	if f.Resume && f.ensembleFlags != (ensembleFlags{}) {
		return fmt.Errorf("%w: --resume cannot go on with --consensus, --robust or --bootstrap", nmf.ErrOption)
	}
	if f.Bootstrap != nil && f.Links != "" {
		return fmt.Errorf("%w: --bootstrap cannot resample the samples of --links", nmf.ErrOption)
	}
	if f.Model.set != "" && (f.prepareFlags != prepareFlags{} || f.ensembleFlags != ensembleFlags{} || f.Shares) {
		return fmt.Errorf("%w: the %s model takes no flags for preparation, reliability or shares", nmf.ErrOption, f.Model.set)
	}
	return nil
}

// begin returns the options that need no input, and the result to resume or an empty one.
func (f *fitCommand) begin() (opts nmf.Options, earlier *result, err error) {
	if opts, err = f.options(); err != nil {
		return opts, nil, err
	}
	if f.objectiveFlags.apply(&opts); !f.Resume {
		return opts, &result{model: new(nmf.Model)}, nil
	}
	if earlier, err = loadResult(f.Out); err != nil {
		return opts, nil, fmt.Errorf("--resume: %w", err)
	}
	return opts, earlier, nil
}

func (f *fitCommand) Run(c *console, parsed *kong.Context) error {
	if f.scaleFlags != (scaleFlags{}) || mpi.Launched() {
		return f.runInBands(c, parsed)
	}
	opts, earlier, err := f.begin()
	if err != nil {
		return err
	}
	output := f.outputFlags
	output.Force = f.Force || f.Resume
	if err := output.prepare(); err != nil {
		return err
	}
	in, err := f.read(c, f.Input)
	if err != nil {
		return err
	}
	defer in.close()
	if err := f.ensembleFlags.check(in); err != nil {
		return err
	}
	if err := f.entryFlags.apply(&opts, in, earlier.model.Objective); err != nil {
		return err
	}
	if err := f.prepareFlags.apply(c, in, &opts, earlier.model); err != nil {
		return err
	}
	total, err := f.speciesFlags.weigh(&opts, in)
	if err != nil {
		return err
	}
	if err := f.startFlags.apply(&opts, in); err != nil {
		return err
	}
	if err := f.modelFlags.apply(&opts, in); err != nil {
		return err
	}
	if f.Model.set != "" {
		return f.fitSet(c, in, opts)
	}
	j := job{in: in, source: newSource("fit", in, &opts), onInterrupt: ", and --resume goes on from them"}
	j.findings, j.shares = new(report.Findings), f.Shares
	if f.Resume {
		if err := f.resume(earlier, in, &opts, j.source); err != nil {
			return fmt.Errorf("--resume: %w", err)
		}
	}
	survey, err := f.Rank.resolve(c, in, opts)
	if err != nil {
		return err
	}
	j.opts = opts
	j.fit = func(ctx context.Context, opts nmf.Options) (*nmf.Model, error) {
		if f.Resume {
			return earlier.model.Continue(ctx, in.v, opts)
		}
		return nmf.Fit(ctx, in.v, f.Rank.n, opts)
	}
	f.ensembleFlags.choose(&j, f.Rank.n)
	j.apportion(total)
	f.ensembleFlags.resample(c, &j)
	return output.produce(c, j.noting(survey))
}
