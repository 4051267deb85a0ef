package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/report"
	"github.com/nmf/nmf/internal/resultdir"
	"github.com/nmf/nmf/matfile/npy"
	"github.com/nmf/nmf/matrix"
)

// A job is a call of the library that makes a model of in.v.
type job struct {
	in     *input
	opts   nmf.Options
	source source
	fit    func(context.Context, nmf.Options) (*nmf.Model, error)
	// files, if set, returns more files for the result.
	files func(*nmf.Model) []resultdir.File
	// summarize, if set, prints the model in place of the usual summary.
	summarize func(*console, *nmf.Model)
	// findings, if set, are filled in by fit, and go into the result.
	findings *report.Findings
	shares   bool
	// onInterrupt tells the user how to go on from an interrupted result.
	onInterrupt string
}

// produce runs j with a progress bar, gives its model the input's names, and
// prints and saves it, even if it was interrupted.
func (f *outputFlags) produce(c *console, j job) error {
	ctx, stop := c.interruptible()
	defer stop()
	clearBar := c.showProgress(&j.opts)
	model, fitErr := j.fit(ctx, j.opts)
	clearBar()
	if model == nil && errors.Is(fitErr, context.Canceled) {
		return interrupted("interrupted before there were any factors to save")
	}
	if model == nil || fitErr != nil && ctx.Err() == nil && !errors.Is(fitErr, context.Canceled) {
		return j.in.locate(fitErr)
	}
	if j.summarize == nil {
		j.summarize = summarize
	}
	j.summarize(c, j.in.label(model))
	if j.findings != nil {
		sayFindings(c, model, j.findings)
		noteFindings(model, j.findings)
	}
	if err := f.save(c, &j, model); err != nil {
		return err
	}
	if fitErr != nil {
		return interrupted(fmt.Sprintf("interrupted; the best factors so far are in %s%s", f.Out, j.onInterrupt))
	}
	c.say("To see it as a page: nmf report %s", f.Out)
	return nil
}

// save stores a model of j with its companions.
func (f *outputFlags) save(c *console, j *job, model *nmf.Model) error {
	var attachments []nmf.Attachment
	var names []string
	for _, file := range j.companions(model) {
		attachments, names = append(attachments, nmf.Attachment(file)), append(names, file.Name)
	}
	return f.store(c, names, func(dir string) error { return model.Save(dir, attachments...) })
}

type interrupted string

func (e interrupted) Error() string { return string(e) }
func (interrupted) Unwrap() error   { return context.Canceled }

// companions returns what a result holds besides the model.
func (j *job) companions(m *nmf.Model) []resultdir.File {
	files := []resultdir.File{{Name: sourceFile, Write: j.source.write}}
	if !matrix.IsOracle(j.in.v) { // the errors take a pass over all of V
		files = append(files, resultdir.File{Name: errorsFile, Write: func(w io.Writer) error {
			fitted := *m
			fitted.Preparation = nil // in.v is prepared already
			residuals, lengths, err := fitted.SampleErrors(j.in.v, j.opts)
			if err != nil {
				return err
			}
			return npy.WriteValues(w, []int{2, len(lengths)}, append(residuals, lengths...))
		}})
	}
	if m.Features != nil || m.Samples != nil {
		components := report.ComponentNames(m.Rank())
		files = append(files, matrixFile("W.csv", m.W, m.Features, components), matrixFile("H.csv", m.H, components, m.Samples))
	}
	if j.findings != nil {
		files = append(files, j.findingsFiles(m)...)
	}
	if j.files != nil {
		files = append(files, j.files(m)...)
	}
	return files
}
