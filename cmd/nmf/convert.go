package main

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/nmf/nmf/matfile"
)

type convertCommand struct {
	In    string `arg:"" help:"Anything that 'nmf fit' reads."`
	Out   string `arg:"" help:"A .npy (dense), .npz, .mtx, .nmfs, .csv or .tsv file, compressed if .gz follows."`
	Force bool   `short:"f" help:"Replace the file if it exists."`

	inputFlags `group:"Input"`
}

func (*convertCommand) Help() string {
	return `Only .csv and .tsv keep the names of rows and columns. A .nmfs file is sparse, for fits out of core or under mpirun; from a .mtx or .npy file it is written in little memory.

Examples:

  nmf convert readings.xlsx readings.npy
  nmf convert counts.mtx.gz counts.csv --row-names terms.txt --transpose`
}

func (v *convertCommand) Run(c *console) error {
	if err := mayWrite(v.Out, v.Force); err != nil {
		return err
	}
	if strings.EqualFold(filepath.Ext(v.Out), ".nmfs") && v.inputFlags == (inputFlags{Precision: v.Precision}) {
		if err := matfile.ConvertInBands(v.Out, v.In, v.Precision); err == nil {
			c.say("Wrote %s.", v.Out)
			return nil
		} else if !errors.Is(err, errors.ErrUnsupported) {
			return err
		}
	}
	in, err := v.read(c, v.In)
	if err != nil {
		return err
	}
	defer in.close()
	if err := matfile.Write(v.Out, in.v, matfile.Names{Rows: in.features, Cols: in.samples}); err != nil {
		return err
	}
	format := filepath.Ext(strings.TrimSuffix(strings.ToLower(v.Out), ".gz"))
	if (in.features != nil || in.samples != nil) && format != ".csv" && format != ".tsv" {
		c.say("Wrote %s, a format without names.", v.Out)
	} else {
		c.say("Wrote %s.", v.Out)
	}
	return nil
}
