package main

import (
	"fmt"
	"reflect"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/report"
	"github.com/nmf/nmf/matfile"
	"github.com/nmf/nmf/prepare"
)

// prepareFlags select and scale the features, in the order of the fields.
type prepareFlags struct {
	Keep        string        `placeholder:"FILE" help:"The only features to use, one name on each line."`
	Drop        string        `placeholder:"FILE" help:"Features to leave out, such as stop words."`
	MinSamples  int           `placeholder:"N" help:"Leave out features that fewer samples hold. Default with --top-variable: one sample in 200."`
	TopVariable *int          `placeholder:"N" help:"Use only the N features that vary most between samples."`
	Scale       prepare.Scale `placeholder:"HOW" help:"tfidf for words, unit-variance for genes, or sample-sum."`
}

// learn returns the recipe that the flags ask for, or nil if there are none.
func (f *prepareFlags) learn(in *input) (*prepare.Recipe, error) {
	if *f == (prepareFlags{}) {
		return nil, nil
	}
	var errs []error
	opts := prepare.Options{MinSamples: f.MinSamples, TopVariable: positive("--top-variable", f.TopVariable, &errs), Scale: f.Scale}
	list := func(flag, path string) []string {
		if path == "" {
			return nil
		}
		names, err := matfile.ReadNames(path)
		if err == nil && len(names) == 0 {
			err = fmt.Errorf("%w: %s holds no names", nmf.ErrOption, path)
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", flag, err))
		}
		return names
	}
	if opts.Keep, opts.Drop = list("--keep", f.Keep), list("--drop", f.Drop); errs != nil {
		return nil, errs[0]
	}
	return prepare.Learn(in.v, in.features, opts)
}

// apply prepares in as the flags say, or as for the model that is resumed, if any.
func (f *prepareFlags) apply(c *console, in *input, opts *nmf.Options, resumed *nmf.Model) error {
	recipe, err := f.learn(in)
	if err != nil {
		return err
	}
	if resumed.W == nil {
		return in.prepare(c, recipe, opts)
	}
	if recipe != nil && !reflect.DeepEqual(recipe, resumed.Preparation) {
		return fmt.Errorf("--resume: %w: the flags prepare the input in another way than before; without them, the saved preparation is replayed", nmf.ErrOption)
	}
	return in.replay(c, resumed, opts)
}

// replay prepares in as for m. Then m takes prepared data, as in now holds.
func (in *input) replay(c *console, m *nmf.Model, opts *nmf.Options) error {
	recipe := m.Preparation
	m.Preparation = nil
	return in.prepare(c, recipe, opts)
}

// prepare applies a recipe, unless it is nil, to V, its names and its weights.
func (in *input) prepare(c *console, r *prepare.Recipe, opts *nmf.Options) (err error) {
	if r == nil {
		return nil
	}
	if rows, _ := in.v.Dims(); rows != r.Rows {
		return fmt.Errorf("%w: V has %d rows, want the %d that the model was prepared from", nmf.ErrShape, rows, r.Rows)
	}
	if in.v, err = r.Apply(in.v); err != nil {
		return err
	}
	for _, weights := range []*mat.Matrix{&opts.Weights, &opts.Sigma} {
		if *weights != nil {
			if *weights, err = r.Select(*weights); err != nil {
				return fmt.Errorf("the weights or uncertainties: %w", err)
			}
		}
	}
	if in.recipe, in.features = r, r.SelectNames(in.features); r.Kept != nil {
		in.imageShape = nil
	}
	c.say("Prepared: %s.", report.Preparation(r))
	return nil
}
