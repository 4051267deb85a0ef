package main

import (
	"context"
	"fmt"
	"io"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/bench/internal/harness"
)

func init() {
	experiments["structured-cost"] = experiment{"an iteration of each structured model against a plain one of the same loss", iterationCosts}
}

// iterationTime returns the median time between the points of a trace.
func iterationTime(r *nmf.Report) float64 {
	var times []float64
	for i := 1; i < len(r.Trace); i++ {
		times = append(times, r.Trace[i].Seconds-r.Trace[i-1].Seconds)
	}
	return harness.Median(times)
}

func iterationCosts(out io.Writer) error {
	table := harness.NewTable(out, "An iteration of solver mu, over a plain one of the same loss",
		"Data, rank", "Plain", "gibbs", "graph", "sparse-pca", "Plain KL", "local", "locality", "bilinear", "projective")
	for _, c := range []struct {
		name                string
		rank, height, width int
	}{
		{"faces/cbcl.npy", 12, 19, 19}, {"faces/orl.npy", 25, 112, 92}, {"swimmer/swimmer.npy", 10, 20, 11},
		{"hyperspectral/jasper.npy", 4, 0, 0}, {"genes/golub.npy", 3, 0, 0}, {"text/bbc.mtx.gz", 10, 0, 0},
	} {
		v, err := harness.Data(c.name)()
		if err != nil {
			return err
		}
		textbook := nmf.Options{Solver: nmf.MU, Init: nmf.InitRandom, MaxIter: 15, Tol: nmf.NoTol}
		row, plain := []any{fmt.Sprintf("%s, %d", c.name, c.rank)}, map[nmf.Loss]float64{}
		for _, model := range []struct {
			loss nmf.Loss
			kind nmf.StructureKind
		}{
			{nmf.Frobenius, nmf.Plain}, {nmf.Frobenius, nmf.Gibbs}, {nmf.Frobenius, nmf.Graph}, {nmf.Frobenius, nmf.SparsePCA},
			{nmf.KL, nmf.Plain}, {nmf.KL, nmf.Local}, {nmf.KL, nmf.Locality},
		} {
			opts := textbook
			switch opts.Loss, opts.Structure.Kind = model.loss, model.kind; {
			case model.kind == nmf.SparsePCA:
				opts.Solver = nmf.Auto
			case model.kind == nmf.Gibbs && c.height == 0:
				row = append(row, "")
				continue
			case model.kind == nmf.Gibbs:
				opts.Structure.Height, opts.Structure.Width = c.height, c.width
			}
			seconds, err := harness.Repeat(func() (float64, error) {
				fitted, err := nmf.Fit(context.Background(), v, c.rank, opts)
				if err != nil {
					return 0, err
				}
				return iterationTime(&fitted.Report), nil
			})
			if err != nil {
				return err
			}
			if model.kind == nmf.Plain {
				plain[model.loss], row = seconds, append(row, harness.Seconds(seconds))
			} else {
				row = append(row, harness.Speedup(seconds/plain[model.loss]))
			}
		}
		if c.height == 0 {
			table.Row(append(row, "", "")...)
			continue
		}
		times, err := setIterationTimes(c.name, c.height, c.width, c.rank, textbook)
		if err != nil {
			return err
		}
		table.Row(append(row, harness.Speedup(times[0]/plain[nmf.Frobenius]), fmt.Sprintf("%.2g×", times[1]/plain[nmf.Frobenius]))...)
	}
	return nil
}

// setIterationTimes returns those of the bilinear and the projective model.
func setIterationTimes(name string, height, width, rank int, opts nmf.Options) (times [2]float64, err error) {
	pictures, _, err := readPictures(name, height, width)
	if err != nil {
		return times, err
	}
	bilinear, err := nmf.FitBilinear(context.Background(), pictures, rank, rank, opts)
	if err != nil {
		return times, err
	}
	projective, err := nmf.FitProjective(context.Background(), pictures, rank, opts)
	if err != nil {
		return times, err
	}
	return [2]float64{iterationTime(&bilinear.Report), iterationTime(&projective.Report)}, nil
}
