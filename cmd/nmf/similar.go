package main

import (
	"fmt"
	"os"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/apps/retrieval"
)

type similarCommand struct {
	Image string `arg:"" help:"The image to look for."`
	collectionFlags
	Top int `short:"n" default:"10" placeholder:"N" help:"How many images to list. Default: 10."`
	jsonFlag
}

func (*similarCommand) Help() string {
	return `Lists the images that are nearest in colour and texture, with their distances. An image that is in the folder finds itself first.

Examples:

  nmf similar beach.jpg --in Pictures --top 5
  nmf similar beach.jpg --in pictures.index`
}

func (m *similarCommand) Run(c *console) error {
	if m.Top < 1 {
		return fmt.Errorf("%w: --top is %d, want at least 1", nmf.ErrOption, m.Top)
	}
	if _, err := os.Stat(m.Image); err != nil { // before the long part
		return err
	}
	searcher, err := m.searcher(c, retrieval.Photos)
	if err != nil {
		return err
	}
	answers, failures := searcher.SimilarFiles(c.ctx, []string{m.Image}, m.Top)
	if failures[0] != nil {
		return failures[0]
	}
	var matches []fileDistance
	for _, found := range answers[0] {
		matches = append(matches, fileDistance{found.Name, found.Distance})
	}
	if m.JSON {
		return c.printJSON(map[string]any{"matches": matches})
	}
	sayDistances(c, matches)
	return nil
}
