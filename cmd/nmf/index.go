package main

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/nmf/nmf/apps/retrieval"
	"github.com/nmf/nmf/internal/report"
)

type indexCommand struct {
	Folders []string          `arg:"" name:"folder" help:"Folders of images, with those below them."`
	Out     string            `short:"o" required:"" placeholder:"FILE" help:"The index to make or extend."`
	Method  *retrieval.Method `placeholder:"photos|fused|faces" help:"How images are compared. Default: that of the index, or photos."`
	threadsFlag
	jsonFlag
}

func (*indexCommand) Help() string {
	return `Stores what nmf similar and nmf recognize need of each image. If the index exists, only new and changed images are read, and those gone from these folders are dropped. Ctrl-C saves what was read so far.

Examples:

  nmf index Pictures --out pictures.index
  nmf index people --method faces --out people.index`
}

func (m *indexCommand) Run(c *console) error {
	if err := mayWrite(m.Out, true); err != nil {
		return err
	}
	for _, dir := range append([]string{filepath.Dir(m.Out)}, m.Folders...) { // before the long part
		if _, err := os.Stat(dir); err != nil {
			return err
		}
	}
	_, absent := os.Stat(m.Out)
	index, err := openIndex(m.Out, absent == nil, m.Method, retrieval.Photos)
	if err != nil {
		return err
	}
	ctx, stop := c.interruptible()
	defer stop()
	var added, updated, removed int
	skipped := []string{}
	for _, dir := range m.Folders {
		var changes retrieval.Changes
		changes, err = addFolder(ctx, c, index, dir, int(m.Threads))
		added, updated, removed = added+changes.Added, updated+changes.Updated, removed+changes.Removed
		for _, failure := range changes.Skipped {
			skipped = append(skipped, failure.Error())
		}
		if err != nil {
			break
		}
	}
	if added+updated+removed > 0 {
		if err := index.Save(m.Out); err != nil {
			return err
		}
	} else if index.Len() == 0 {
		return cmp.Or(err, noImages(strings.Join(m.Folders, ", ")))
	}
	c.say("%s has %s: %d added, %d updated, %d removed, %d skipped.", m.Out, report.Count(index.Len(), "image"), added, updated, removed, len(skipped))
	if m.JSON && err == nil {
		return c.printJSON(map[string]any{
			"method": index.Method(), "images": index.Len(), "added": added, "updated": updated, "removed": removed, "skipped": skipped,
		})
	}
	return err
}
