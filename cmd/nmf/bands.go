package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/mpi"
	"github.com/nmf/nmf/matfile"
	"github.com/nmf/nmf/matrix"
)

// scaleFlags are for a matrix that is too large for memory, or a fit too long to lose.
type scaleFlags struct {
	OutOfCore  bool           `help:"Read a .npy or .nmfs file anew in each iteration, and hold only a band of its rows."`
	Checkpoint *time.Duration `placeholder:"TIME" help:"Save the fit of such a file in --out this often, for --resume. Default: 10m out of core or under mpirun."`
}

const defaultCheckpoint = 10 * time.Minute

// bandedFlags are the flags that a fit in bands takes.
var bandedFlags = strings.Fields(`rank resume out force json row-names col-names image-shape precision
	loss l1-w l1-h l2-w l2-h raw-penalties negatives solver max-iter tol seed threads backend
	init restarts w0 h0 out-of-core checkpoint`)

// runInBands fits a file that is read in bands of rows, on all the processes of any mpirun.
func (f *fitCommand) runInBands(c *console, parsed *kong.Context) error {
	for _, part := range parsed.Path {
		if part.Flag != nil && !slices.Contains(bandedFlags, part.Flag.Name) {
			return fmt.Errorf("%w: --%s cannot go with --out-of-core, --checkpoint or mpirun", nmf.ErrOption, part.Flag.Name)
		}
	}
	if f.Rank.auto {
		return fmt.Errorf("%w: --rank auto cannot go with --out-of-core, --checkpoint or mpirun", nmf.ErrOption)
	}
	if !mpi.Launched() {
		return f.fitBands(c, nil)
	}
	world, err := mpi.Join()
	if err != nil {
		return err
	}
	own := c
	if world.Index() > 0 {
		own = c.silent()
	}
	if err = f.fitBands(own, world); err != nil && !errors.Is(err, context.Canceled) {
		c.fail(fmt.Errorf("process %d: %w", world.Index(), withFlags(err, parsed.Flags())))
		world.Leave(statusFailed)
	}
	if world.Leave(0); world.Index() > 0 {
		return nil
	}
	return err
}

func (c *console) silent() *console {
	return &console{ctx: c.ctx, stdout: io.Discard, stderr: io.Discard}
}

func (f *fitCommand) fitBands(c *console, group nmf.Group) error {
	opts, earlier, err := f.begin()
	if err != nil {
		return err
	}
	output, saves := f.outputFlags, group == nil || group.Index() == 0
	if output.Force = f.Force || f.Resume; saves {
		if err := output.prepare(); err != nil {
			return err
		}
	}
	file, err := matfile.OpenBands(f.Input)
	if err != nil {
		return err
	}
	defer file.Close()
	in, err := f.outline(c, f.Input, file)
	if err != nil {
		return err
	}
	defer in.close()
	if err := errors.Join(f.entryFlags.apply(&opts, in, earlier.model.Objective), f.startFlags.apply(&opts, in)); err != nil {
		return err
	}
	j, rank := job{in: in, source: newSource("fit", in, &opts), onInterrupt: ", and --resume goes on from them"}, f.Rank.n
	banding := nmf.BandOptions{OutOfCore: f.OutOfCore, Group: group, CheckpointEvery: defaultCheckpoint}
	if f.Resume {
		if err := f.resumeBands(earlier, in, &opts, j.source); err != nil {
			return fmt.Errorf("--resume: %w", err)
		}
		rank, banding.Resume = earlier.model.Rank(), earlier.model
	}
	if f.Checkpoint != nil {
		banding.CheckpointEvery = *f.Checkpoint
	}
	banding.Checkpoint = func(model *nmf.Model) error {
		err := output.save(c.silent(), &j, in.label(model))
		output.Force = true // the result there is now this fit's own
		return err
	}
	j.opts = opts
	j.fit = func(ctx context.Context, opts nmf.Options) (*nmf.Model, error) {
		banding.Options = opts
		return nmf.FitBands(ctx, file, rank, banding)
	}
	if saves {
		return output.produce(c, j)
	}
	ctx, stop := c.interruptible()
	defer stop()
	_, err = j.fit(ctx, opts)
	return in.locate(err)
}

// outline returns an input with the shape and names of a file, and none of its entries.
func (f *inputFlags) outline(c *console, path string, bands *matfile.BandFile) (*input, error) {
	rows, cols := bands.Dims()
	file := &matfile.File{Matrix: &matrix.Oracle{Rows: rows, Cols: cols, Float32: bands.Precision() == 32}, Format: bands.Format + ", in bands of rows"}
	in := &input{path: path, flags: f}
	if err := in.take(file); err != nil {
		return nil, err
	}
	in.describe(c, file)
	return in, nil
}

// resumeBands is resume for an input whose values would take a pass to compare.
func (f *fitCommand) resumeBands(earlier *result, in *input, opts *nmf.Options, now source) error {
	m, was := earlier.model, earlier.model.Objective
	switch name := earlier.source.Input; {
	case m.Preparation != nil || was.Structure.Kind != nmf.Plain || was.Missing == nmf.MissingAbsent:
		return fmt.Errorf("%w: %s has a preparation, a structured model or absent entries, which a fit in bands does not take", nmf.ErrOption, f.Out)
	case name != "" && name != filepath.Base(in.path) && !f.Force:
		return fmt.Errorf("%w: %s was fitted to %s, not to %s; --force goes on all the same", nmf.ErrOption, f.Out, name, in.path)
	}
	return f.inheritProblem(earlier, in, opts, now)
}
