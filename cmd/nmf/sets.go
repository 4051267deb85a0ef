package main

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/memory"
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/internal/resultdir"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matfile/npy"
	"github.com/nmf/nmf/matrix"
)

var setFiles = []string{"L.npy", "D.npy", "R.npy"}

// setReport is what report.json says of a model of a set, besides its [nmf.Report].
type setReport struct {
	Format           int      `json:"format"`
	Model            string   `json:"model"`
	Rank             int      `json:"rank"`
	RightRank        int      `json:"right_rank,omitempty"`
	Shape            [3]int   `json:"shape"`
	CompressionRatio float64  `json:"compression_ratio,omitempty"`
	Samples          []string `json:"samples,omitempty"`
}

// A setResult is a model of a set, ready to be saved.
type setResult struct {
	about setReport
	run   nmf.Report
	files []resultdir.File
}

type setFit func(context.Context, []mat.Matrix, nmf.Options) (*setResult, error)

func bilinearResult(b *nmf.Bilinear, err error) (*setResult, error) {
	if b == nil {
		return nil, err
	}
	about := setReport{Model: bilinearModel, CompressionRatio: b.CompressionRatio()}
	about.Rank, about.RightRank = b.D[0].Dims()
	files := []resultdir.File{matrixFile("L.npy", b.L, nil, nil), stackFile("D.npy", b.D), matrixFile("R.npy", b.R, nil, nil)}
	return &setResult{about, b.Report, files}, err
}

func projectiveResult(p *nmf.Projective, err error) (*setResult, error) {
	if p == nil {
		return nil, err
	}
	files := []resultdir.File{matrixFile("W.npy", p.W, nil, nil), stackFile("H.npy", p.H)}
	return &setResult{setReport{Model: projectiveModel, Rank: p.W.RawMatrix().Cols}, p.Report, files}, err
}

// stackFile stores matrices of one shape as a 3-D array.
func stackFile(name string, stack []*mat.Dense) resultdir.File {
	return resultdir.File{Name: name, Write: func(w io.Writer) error {
		rows, cols := stack[0].Dims()
		values := make([]float64, 0, len(stack)*rows*cols)
		for _, m := range stack {
			values = append(values, m.RawMatrix().Data...)
		}
		return npy.WriteValues(w, []int{len(stack), rows, cols}, values)
	}}
}

// fitSet fits the model of a set that the flags name.
func (f *fitCommand) fitSet(c *console, in *input, opts nmf.Options) error {
	if f.Resume || f.Rank.n == 0 {
		return fmt.Errorf("%w: the %s model wants a number for --rank, and cannot --resume", nmf.ErrOption, f.Model.set)
	}
	return f.produceSet(c, in, opts, func(ctx context.Context, set []mat.Matrix, opts nmf.Options) (*setResult, error) {
		if f.Model.set == projectiveModel {
			return projectiveResult(nmf.FitProjective(ctx, set, f.Rank.n, opts))
		}
		return bilinearResult(nmf.FitBilinear(ctx, set, f.Rank.n, *cmp.Or(f.RightRank, &f.Rank.n), opts))
	})
}

// produceSet is [outputFlags.produce] for a model of the pictures in the input.
func (f *outputFlags) produceSet(c *console, in *input, opts nmf.Options, fit setFit) error {
	set, err := in.pictures()
	if err = cmp.Or(err, f.prepare(setFiles...)); err != nil {
		return err
	}
	ctx, stop := c.interruptible()
	defer stop()
	clearBar := c.showProgress(&opts)
	result, fitErr := fit(ctx, set, opts)
	if clearBar(); result == nil {
		return fitErr
	}
	r, about := &result.run, result.about
	about.Shape, about.Samples = [3]int{len(set), in.imageShape[0], in.imageShape[1]}, in.samples
	sayEnding(c, r, nmf.Frobenius)
	if about.CompressionRatio > 0 {
		c.say("Compression ratio %.3g.", about.CompressionRatio)
	}
	if err := f.saveFiles(c, result.files, about, r); err != nil || fitErr == nil {
		return err
	}
	return interrupted("interrupted; the best factors so far are in " + f.Out)
}

// pictures returns each column of V as a matrix.
func (in *input) pictures() ([]mat.Matrix, error) {
	if in.imageShape == nil {
		return nil, fmt.Errorf("%w: %s is a single matrix, want a 3-D array, a folder of images or --image-shape", nmf.ErrShape, in.path)
	}
	rows, cols := in.v.Dims()
	if err := memory.Check(8*float64(rows)*float64(cols), "a dense copy of %s", in.path); err != nil {
		return nil, err
	}
	if matrix.IsFloat32(in.v) {
		return columnsAsMatrices[float32](in.v, in.imageShape[0], in.imageShape[1])
	}
	return columnsAsMatrices[float64](in.v, in.imageShape[0], in.imageShape[1])
}

func columnsAsMatrices[T kernels.Float](v mat.Matrix, height, width int) (set []mat.Matrix, err error) {
	lines, byColumns := matrix.AsDense[T](v).Lines()
	if !byColumns {
		turned := kernels.NewMat[T](lines.Cols, lines.Rows)
		pass.Fastest[T]().Transpose(turned, lines)
		lines = turned
	}
	set = make([]mat.Matrix, lines.Rows)
	for k := 0; k < len(set) && err == nil; k++ {
		set[k], err = matrix.RowMajor(height, width, lines.Row(k))
	}
	return set, err
}
