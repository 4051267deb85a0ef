package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"reflect"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/resultdir"
	"github.com/nmf/nmf/matfile/npy"
)

// savedSet returns the report in dir, if it is that of a model of a set.
func savedSet(dir string) (about setReport, ok bool) {
	text, err := fs.ReadFile(resultdir.FS(dir), resultdir.ReportName)
	ok = err == nil && json.Unmarshal(text, &about) == nil
	return about, ok && slices.Contains([]string{bilinearModel, projectiveModel}, about.Model)
}

// transformSet codes the pictures of the input with a saved model of a set.
func (t *transformCommand) transformSet(c *console, about setReport, opts nmf.Options) error {
	switch {
	case about.Format != resultdir.Format:
		return fmt.Errorf("%w: format is %d, and this version of nmf reads only format %d", nmf.ErrFormat, about.Format, resultdir.Format)
	case t.Rows || t.Shares || !reflect.ValueOf(t.speciesFlags).IsZero():
		return fmt.Errorf("%w: the %s model does not take --rows, --shares or flags for source apportionment", nmf.ErrOption, about.Model)
	}
	in, err := t.read(c, t.Input)
	if err != nil {
		return err
	}
	defer in.close()
	if rows, _ := in.v.Dims(); in.imageShape == nil && rows == about.Shape[1]*about.Shape[2] {
		in.imageShape = about.Shape[1:]
	}
	if err := t.apply(&opts, in, nmf.Objective{}); err != nil {
		return err
	}
	return t.produceSet(c, in, opts, func(ctx context.Context, set []mat.Matrix, opts nmf.Options) (*setResult, error) {
		if about.Model == projectiveModel {
			w, err := savedFactor(t.Model, "W.npy")
			if err != nil {
				return nil, err
			}
			return projectiveResult((&nmf.Projective{W: w}).Transform(ctx, set, opts))
		}
		l, errL := savedFactor(t.Model, "L.npy")
		r, errR := savedFactor(t.Model, "R.npy")
		if err := cmp.Or(errL, errR); err != nil {
			return nil, err
		}
		return bilinearResult((&nmf.Bilinear{L: l, R: r}).Transform(ctx, set, opts))
	})
}

func savedFactor(dir, name string) (*mat.Dense, error) {
	data, err := fs.ReadFile(resultdir.FS(dir), name)
	if err != nil {
		return nil, err
	}
	array, err := npy.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	values, err := npy.Values[float64](array)
	if err != nil || len(array.Shape) != 2 || len(values) == 0 {
		return nil, fmt.Errorf("%w: %s has the shape %v, want a matrix of numbers", nmf.ErrFormat, name, array.Shape)
	}
	return mat.NewDense(array.Shape[0], array.Shape[1], values), nil
}
