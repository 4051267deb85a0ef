package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/nmf/nmf/apps/coherency"
	"github.com/nmf/nmf/internal/atomicfile"
	"github.com/nmf/nmf/internal/report"
)

type coherencyCommand struct {
	Speeds string `arg:"" help:"A table with a column of times and a named column for each generator."`
	Groups *int   `short:"k" placeholder:"K" help:"The number of groups. Default: the number that is best set apart."`
	Plot   string `placeholder:"FILE" help:"Draw the curves by group, as .png, .svg or .pdf."`
	Force  bool   `short:"f" help:"Replace the plot if it exists."`
	jsonFlag

	Rank            int  `group:"Method" placeholder:"R" help:"The number of components. Default: one for each group, and at least 3."`
	ScaleComponents bool `group:"Method" help:"Scale each component to [0, 1] before k-means, as the published method does."`
	seedFlag        `group:"Method"`
	threadsFlag     `group:"Method"`

	tableFlags `group:"Input"`
}

func (*coherencyCommand) Help() string {
	return `Finds the generators that swing together after a disturbance. Speeds may be in any unit, or be deviations.

Examples:

  nmf coherency speeds.csv
  nmf coherency speeds.csv --groups 5 --plot groups.png`
}

func (m *coherencyCommand) Run(c *console) error {
	groups, err := groupCount(m.Groups)
	if err != nil {
		return err
	}
	format, err := plotFormat(m.Plot, m.Force)
	if err != nil {
		return err
	}
	rec, err := coherency.Read(m.Speeds, m.tableOptions())
	if err != nil {
		return err
	}
	rows, cols := rec.Speeds.Dims()
	c.say("Read %s: %s of %s: %s", m.Speeds, report.Count(rows, "instant"), report.Count(cols, "generator"), someOf(rec.Names))
	for _, note := range rec.Notes {
		c.say("  note: %s", note)
	}
	r, err := coherency.Find(c.ctx, rec.Speeds, coherency.Options{
		Groups: groups, Rank: m.Rank, ScaleComponents: m.ScaleComponents, Seed: m.Seed, Threads: int(m.Threads),
	})
	if err != nil {
		return err
	}
	found, baseline := nameGroups(r.Grouping, rec.Names), nameGroups(r.PCA, rec.Names)
	if r.PerUnit {
		c.say("  note: the synchronous speeds differ, so each curve was divided by its first value")
	}
	found.say(c, fmt.Sprint("NMF of rank ", r.Rank))
	if slices.EqualFunc(r.Groups, r.PCA.Groups, slices.Equal) {
		c.say("PCA gives the same groups: J = %.3g.", r.PCA.J)
	} else {
		baseline.say(c, "PCA")
	}
	if len(r.Groups) < groups {
		c.warn("the curves make only %s", report.Count(len(r.Groups), "group"))
	}
	if m.Plot != "" {
		if err := atomicfile.Write(m.Plot, func(w io.Writer) error { return r.WritePlot(w, rec, format) }); err != nil {
			return err
		}
		c.say("Wrote %s.", m.Plot)
	}
	if !m.JSON {
		return nil
	}
	return c.printJSON(struct {
		namedGroups
		Rank int         `json:"rank"`
		PCA  namedGroups `json:"pca"`
	}{found, r.Rank, baseline})
}

type namedGroups struct {
	Groups     [][]string `json:"groups"`
	J          float64    `json:"j"`
	Silhouette float64    `json:"silhouette"`
}

func nameGroups(g coherency.Grouping, names []string) namedGroups {
	named := namedGroups{make([][]string, len(g.Groups)), g.J, g.Silhouette}
	for k, group := range g.Groups {
		for _, j := range group {
			named.Groups[k] = append(named.Groups[k], names[j])
		}
	}
	return named
}

func (g namedGroups) say(c *console, method string) {
	c.say("%s gives %s: J = %.3g, silhouette %.2f.", method, report.Count(len(g.Groups), "group"), g.J, g.Silhouette)
	for k, names := range g.Groups {
		c.say("%4d  %s", k, strings.Join(names, ", "))
	}
}
