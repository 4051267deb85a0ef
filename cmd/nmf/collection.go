package main

import (
	"context"
	"fmt"
	"os"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/apps/retrieval"
	"github.com/nmf/nmf/internal/report"
)

// collectionFlags name the images to search.
type collectionFlags struct {
	In     string            `required:"" placeholder:"FOLDER" help:"A folder of images, with those below it, or a file that nmf index wrote."`
	Method *retrieval.Method `placeholder:"photos|fused|faces" help:"How images are compared. Default: that of the index, or what suits the command."`
	Rank   uint16            `placeholder:"R" help:"The rank of the projection. Default: 4 for fused, 10 for faces."`
	threadsFlag
}

func (f *collectionFlags) searcher(c *console, usual retrieval.Method) (*retrieval.Searcher, error) {
	info, err := os.Stat(f.In)
	if err != nil {
		return nil, err
	}
	index, err := openIndex(f.In, !info.IsDir(), f.Method, usual)
	if err == nil && info.IsDir() {
		_, err = addFolder(c.ctx, c, index, f.In, int(f.Threads))
	}
	if err != nil {
		return nil, err
	}
	if index.Len() == 0 {
		return nil, noImages(f.In)
	}
	if usual == retrieval.Faces && index.Method() != usual && f.Method == nil {
		return nil, fmt.Errorf("%s was made with --method %v, want --method %v", f.In, index.Method(), usual)
	}
	return retrieval.NewSearcher(c.ctx, index, retrieval.Options{Rank: int(f.Rank), Threads: int(f.Threads)})
}

func noImages(where string) error {
	return fmt.Errorf("%s has no readable images, want PNG, JPEG, PGM, TIFF or BMP files", where)
}

// openIndex loads a stored index, which must have the method if one is given,
// or makes an empty one.
func openIndex(path string, stored bool, method *retrieval.Method, usual retrieval.Method) (*retrieval.Index, error) {
	if method != nil {
		usual = *method
	}
	if !stored {
		return retrieval.NewIndex(usual)
	}
	index, err := retrieval.Load(path)
	if err == nil && method != nil && index.Method() != *method {
		return nil, fmt.Errorf("%w: --method is %v, but %s was made with %v", nmf.ErrOption, *method, path, index.Method())
	}
	return index, err
}

func addFolder(ctx context.Context, c *console, index *retrieval.Index, dir string, threads int) (retrieval.Changes, error) {
	changes, err := index.AddFolder(ctx, dir, threads)
	warnSkipped(c, changes.Skipped)
	return changes, err
}

// warnSkipped names the files that failed, and counts them.
func warnSkipped(c *console, failures []error) (count int) {
	for _, err := range failures {
		if err != nil {
			c.warn("skipped: %v", err)
			count++
		}
	}
	return count
}

// failIfSkipped ends a run in which some of the files that the user named failed.
func failIfSkipped(c *console, failures []error) error {
	if count := warnSkipped(c, failures); count > 0 {
		return fmt.Errorf("%s of %d could not be read", report.Count(count, "image"), len(failures))
	}
	return nil
}

type fileDistance struct {
	File     string  `json:"file"`
	Distance float64 `json:"distance"`
}

func sayDistances(c *console, files []fileDistance) {
	for _, f := range files {
		c.say("%.4f  %s", f.Distance, f.File)
	}
}
