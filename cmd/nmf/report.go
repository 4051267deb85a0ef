package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/atomicfile"
	"github.com/nmf/nmf/internal/report"
)

type reportCommand struct {
	Dir   string       `arg:"" help:"The result of a fit or a transform."`
	Out   string       `short:"o" placeholder:"FILE" help:"Where the page goes. Default: report.html in the directory."`
	Title string       `placeholder:"TEXT" help:"Default: the name of the input."`
	Parts report.Parts `placeholder:"HOW" help:"Show the components as pictures, curves or names. Default: whichever suits them."`
	Force bool         `short:"f" help:"Replace a file that is there. The directory's own page is always renewed."`
}

func (*reportCommand) Help() string {
	return `The page shows the components, a heat map of H, the worst-fitted samples and the convergence. It needs no other file and no network.

Examples:

  nmf report result
  nmf report result --parts curves --title "Lake, June" --out lake.html`
}

func (r *reportCommand) Run(c *console) error {
	path := cmp.Or(r.Out, filepath.Join(r.Dir, pageFile))
	if err := mayWrite(path, r.Force || r.Out == "" && isPage(path)); err != nil {
		return err
	}
	saved, err := loadResult(r.Dir)
	if err != nil {
		return err
	}
	if r.Parts == report.Pictures && saved.model.ImageShape == nil {
		return fmt.Errorf("%w: --parts is pictures, but %s was fitted without --image-shape", nmf.ErrOption, r.Dir)
	}
	page := report.Page{
		Title: cmp.Or(r.Title, saved.source.Input, filepath.Base(r.Dir)),
		Model: saved.model, Parts: r.Parts, Residuals: saved.residuals, Lengths: saved.lengths,
	}
	if page.Findings, err = loadFindings(r.Dir, saved.model); err != nil {
		return err
	}
	if err := atomicfile.Write(path, page.Write); err != nil {
		return err
	}
	c.say("Wrote %s.", path)
	return nil
}

// isPage reports whether path holds a page that this command wrote.
func isPage(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, len(report.Signature))
	_, err = io.ReadFull(file, start)
	return err == nil && string(start) == report.Signature
}
