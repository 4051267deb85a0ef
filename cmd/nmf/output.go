package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/resultdir"
	"github.com/nmf/nmf/matfile"
	"github.com/nmf/nmf/matfile/npy"
)

// Files of a result directory, beyond the model's own.
const (
	errorsFile = "sample_errors.npy"
	sourceFile = "source.json"
	pageFile   = "report.html"
)

// outputFlags say where a result goes.
type outputFlags struct {
	Out   string `short:"o" required:"" placeholder:"DIR" help:"The directory for the result. Other files in it are left alone."`
	Force bool   `short:"f" help:"Replace a result that is there."`
	jsonFlag
}

// prepare fails now, before any long work, if the result could not be saved.
// It takes the names of any files beyond those of a model.
func (f *outputFlags) prepare(others ...string) error {
	ignoreClosedPipes() // a reader that leaves early, as head does, must not cost the result
	if f.Out == "" {
		return fmt.Errorf("%w: --out is empty, want a directory", nmf.ErrOption)
	}
	if err := resultdir.Probe(f.Out); err != nil {
		return err
	}
	return f.checkFree(others)
}

func (f *outputFlags) checkFree(others []string) error {
	usual := []string{resultdir.ReportName, "W.npy", "H.npy", "W.csv", "H.csv", "names.json", "preparation.json", errorsFile, sourceFile}
	for _, name := range append(usual, others...) {
		if err := mayWrite(filepath.Join(f.Out, name), f.Force); err != nil {
			return err
		}
	}
	return nil
}

// mayWrite refuses a path that is taken, unless by a file that may be replaced.
func mayWrite(path string, replace bool) error {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s: %w and is not a regular file", path, fs.ErrExist)
	case !replace:
		return fmt.Errorf("%s: %w; --force replaces it", path, fs.ErrExist)
	}
	return nil
}

// store calls save with the directory for a result that has the named files
// beyond the usual, and prints the saved report if JSON is wanted. If --out was
// taken since prepare, neither result is lost: the new one goes beside the other.
func (f *outputFlags) store(c *console, names []string, save func(dir string) error) error {
	if err := f.checkFree(names); errors.Is(err, fs.ErrExist) {
		aside := filepath.Join(f.Out, "result-"+strings.ToLower(rand.Text()[:8]))
		if err := save(aside); err != nil {
			return err
		}
		return fmt.Errorf("this result is in %s, because of %w", aside, err)
	}
	if err := save(f.Out); err != nil {
		return err
	}
	if stale := filepath.Join(f.Out, pageFile); isPage(stale) {
		os.Remove(stale)
	}
	c.say("Saved in %s.", f.Out)
	if !f.JSON {
		return nil
	}
	text, err := fs.ReadFile(resultdir.FS(f.Out), resultdir.ReportName)
	if err == nil {
		_, err = c.stdout.Write(text)
	}
	return err
}

// saveFiles stores a result that is not an [nmf.Model]. Its report.json has the
// keys of all the parts, which are structs or maps.
func (f *outputFlags) saveFiles(c *console, files []resultdir.File, parts ...any) error {
	files, err := resultdir.WithReport(files, parts...)
	if err != nil {
		return err
	}
	var names []string
	for _, file := range files {
		names = append(names, file.Name)
	}
	return f.store(c, names, func(dir string) error { return resultdir.Replace(dir, files) })
}

// matrixFile stores m as a table with names if the name ends in .csv, and else as .npy.
func matrixFile(name string, m mat.Matrix, rows, cols []string) resultdir.File {
	return resultdir.File{Name: name, Write: func(w io.Writer) error {
		if filepath.Ext(name) == ".csv" {
			return matfile.WriteTable(w, m, matfile.Names{Rows: rows, Cols: cols}, ',')
		}
		return npy.Write(w, m)
	}}
}
