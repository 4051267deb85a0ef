package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/report"
)

type transformCommand struct {
	Model      string     `arg:"" name:"model-dir" help:"The result of 'nmf fit'."`
	Input      string     `arg:"" help:"The new data."`
	Rows       bool       `help:"The input has new rows for the model's columns: keep H and find W."`
	Absent     nmf.Absent `placeholder:"omit|zero" help:"Leave out the model's features that the input lacks (the default), or take them as zeros."`
	ByPosition bool       `help:"Match features by their order, whatever their names."`

	outputFlags `group:"Output"`
	sharesFlag
	inputFlags   `group:"Input"`
	entryFlags   `group:"Objective"`
	solverFlags  `group:"Solver"`
	speciesFlags `group:"Source apportionment"`
}

func (*transformCommand) Help() string {
	return `Keeps the model's W and finds H for new columns, under the model's preparation, loss and penalties. Features are matched by name where both the model and the input have names.

Examples:

  nmf transform result new-samples.csv --out coded
  nmf transform topics new.mtx --row-names new-terms.txt --absent zero --out coded
  nmf transform result new-features.csv --rows --out coded`
}

func (t *transformCommand) Run(c *console) error {
	opts, err := t.options()
	if err != nil {
		return err
	}
	if sameFile(t.Model, t.Out) {
		return fmt.Errorf("%w: --out is the model's own directory, want another", nmf.ErrOption)
	}
	if about, ok := savedSet(t.Model); ok {
		return t.transformSet(c, about, opts)
	}
	saved, err := loadResult(t.Model)
	if err != nil {
		return err
	}
	if err := t.prepare(); err != nil {
		return err
	}
	in, err := t.read(c, t.Input)
	if err != nil {
		return err
	}
	defer in.close()
	if err := t.apply(&opts, in, saved.model.Objective); err != nil {
		return err
	}
	source := newSource("transform", in, &opts)
	model := saved.model
	model.Objective.Missing, model.Objective.Negatives = opts.Missing, opts.Negatives
	if source.Names, err = t.align(c, model, in, &opts); err == nil {
		if source.Names != nil {
			model = source.Names.Model
		}
		err = t.code(c, model, job{in: in, opts: opts, source: source, findings: new(report.Findings), shares: t.Shares})
	}
	misfit := errors.Is(err, nmf.ErrShape) || errors.Is(err, nmf.ErrNames)
	if misfit && slices.Contains(saved.source.Flags, "--transpose") && !t.Transpose {
		return fmt.Errorf("%w (the model was fitted with --transpose)", err)
	}
	return err
}

// code prepares the aligned input of j, and fits it to the model.
func (t *transformCommand) code(c *console, model *nmf.Model, j job) error {
	if !t.Rows {
		if err := j.in.replay(c, model, &j.opts); err != nil {
			return err
		}
	}
	j.fit = t.against(model, j.in)
	total, err := t.speciesFlags.weigh(&j.opts, j.in)
	if err != nil {
		return err
	}
	j.apportion(total)
	return t.produce(c, j)
}

func (t *transformCommand) against(model *nmf.Model, in *input) func(context.Context, nmf.Options) (*nmf.Model, error) {
	transform, shared := model.Transform, likeW
	if t.Rows {
		transform, shared = model.TransformRows, likeH
	}
	in.inherit(model, shared)
	return func(ctx context.Context, opts nmf.Options) (*nmf.Model, error) { return transform(ctx, in.v, opts) }
}

// align puts in and its weights in the order of the model, and says what it
// left out. It returns nil if they go by position.
func (t *transformCommand) align(c *console, model *nmf.Model, in *input, opts *nmf.Options) (*nmf.Alignment, error) {
	align, own, names, noun := model.AlignFeatures, model.Features, &in.features, "features"
	if t.Rows {
		align, own, names, noun = model.AlignSamples, model.Samples, &in.samples, "samples"
	} else if in.imageShape != nil && model.ImageShape != nil && !slices.Equal(in.imageShape, model.ImageShape) {
		return nil, fmt.Errorf("%w: the pictures are %v, want %v as in the model", nmf.ErrShape, in.imageShape, model.ImageShape)
	}
	if own == nil || *names == nil || t.ByPosition {
		c.say("Matching %s by position.", noun)
		return nil, nil
	}
	a, err := align(*names, t.Absent)
	if err != nil {
		return nil, fmt.Errorf("%w; --by-position ignores the names", err)
	}
	for _, m := range []*mat.Matrix{&in.v, &opts.Weights, &opts.Sigma} {
		if *m != nil {
			if *m, err = a.Apply(*m); err != nil {
				return nil, err
			}
		}
	}
	if *names = nil; !t.Rows { // to be inherited, in the model's order
		in.imageShape = nil
	}
	c.say("Matched %d of the model's %d %s by name.", a.Matched, len(own), noun)
	absent := "absent from the input and left out"
	if t.Absent == nmf.ZeroAbsent {
		absent = "absent from the input and taken as zero"
	}
	for i, list := range [][]string{a.Absent, a.Extra, a.Repeated} {
		if len(list) > 0 {
			fate := [...]string{absent, "extra, unknown to the model and ignored", "repeated, so ambiguous and left out"}[i]
			c.warn("%d %s: %s", len(list), fate, someOf(list))
		}
	}
	if a.Matched < model.Rank() && a.Matched < len(own) {
		c.warn("%d matched %s cannot settle the amounts of %d components", a.Matched, noun, model.Rank())
	}
	return a, nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
