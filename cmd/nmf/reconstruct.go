package main

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/report"
	"github.com/nmf/nmf/matfile"
)

type reconstructCommand struct {
	Model      string `arg:"" name:"model-dir" help:"The result of a fit or a transform."`
	Out        string `arg:"" help:"A .npy, .npz, .mtx, .csv or .tsv file, compressed if .gz follows."`
	Components []int  `placeholder:"K,..." xor:"components" help:"Use only these components, counted from 0."`
	Mask       bool   `xor:"mask" help:"Write their share of each entry, from 0 to 1, which separates them from a mixture."`
	At         string `placeholder:"FILE" xor:"components,mask" help:"Predict only the entries that this matrix stores, or has other than 0."`
	Force      bool   `short:"f" help:"Replace the file if it exists."`
}

func (*reconstructCommand) Help() string {
	return `Writes WH, laid out like the file that was fitted. It has a value for every entry, also where the input had none.

Examples:

  nmf reconstruct result filled.csv
  nmf reconstruct song drums.npy --components 0,3 --mask
  nmf reconstruct ratings predicted.mtx --at held-out.mtx`
}

func (r *reconstructCommand) Run(c *console) error {
	if r.Mask && r.Components == nil {
		return fmt.Errorf("%w: --mask needs --components", nmf.ErrOption)
	}
	if err := mayWrite(r.Out, r.Force); err != nil {
		return err
	}
	saved, err := loadResult(r.Model)
	if err != nil {
		return err
	}
	m, transposed := saved.model, slices.Contains(saved.source.Flags, "--transpose")
	in := &input{features: m.Features, samples: m.Samples, flags: &inputFlags{Transpose: transposed}}
	defer in.close()
	at, atErr := in.companion("--at", r.At, likeV)
	var v mat.Matrix
	switch {
	case at != nil:
		v, err = m.PredictAt(at)
	case r.Mask:
		v, err = m.Mask(r.Components...)
	case atErr == nil:
		v, err = m.Reconstruct(r.Components...)
	}
	if err := cmp.Or(atErr, err); err != nil {
		return err
	}
	v, rows, cols := oriented(&matfile.File{Matrix: v, RowNames: m.Features, ColNames: m.Samples}, transposed)
	if err := matfile.Write(r.Out, v, matfile.Names{Rows: rows, Cols: cols}); err != nil {
		return err
	}
	if m.Preparation != nil {
		c.say("The values are those of the prepared matrix: %s.", report.Preparation(m.Preparation))
	}
	c.say("Wrote %s.", r.Out)
	return nil
}
