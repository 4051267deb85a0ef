package main

import "github.com/nmf/nmf/apps/retrieval"

type recognizeCommand struct {
	Images []string `arg:"" name:"image" help:"The faces to name."`
	collectionFlags
	jsonFlag
}

func (*recognizeCommand) Help() string {
	return `Gives each face the label of the nearest known one. The folder has a subfolder for each person, or one image named after each. All faces should be cropped alike. A stranger also gets a label, but as a rule at a larger distance.

Example:

  nmf recognize visitor.png --in people`
}

func (m *recognizeCommand) Run(c *console) error {
	searcher, err := m.searcher(c, retrieval.Faces)
	if err != nil {
		return err
	}
	type face struct {
		File     string  `json:"file"`
		Label    string  `json:"label"`
		Nearest  string  `json:"nearest"`
		Distance float64 `json:"distance"`
	}
	faces := []face{}
	answers, failures := searcher.SimilarFiles(c.ctx, m.Images, 1)
	for i, matches := range answers {
		for _, found := range matches {
			if faces = append(faces, face{m.Images[i], found.Label, found.Name, found.Distance}); !m.JSON {
				c.say("%s: %s (%.2f from %s)", m.Images[i], found.Label, found.Distance, found.Name)
			}
		}
	}
	if m.JSON {
		if err := c.printJSON(map[string]any{"faces": faces}); err != nil {
			return err
		}
	}
	return failIfSkipped(c, failures)
}
