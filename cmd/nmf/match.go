package main

import (
	"errors"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/report"
)

type matchCommand struct {
	A string `arg:"" help:"The result of a fit."`
	B string `arg:"" help:"Another, with the same features or with names for them."`
	jsonFlag
}

func (*matchCommand) Help() string {
	return `Pairs the components one to one, so that the cosines between their columns of W add up to the most. A cosine of 1 means the same part.

Examples:

  nmf match last-year this-year
  nmf match rank-5 rank-8 --json`
}

func (m *matchCommand) Run(c *console) error {
	a, errA := nmf.Load(m.A)
	b, errB := nmf.Load(m.B)
	if err := errors.Join(errA, errB); err != nil {
		return err
	}
	pairs, err := nmf.Match(a, b)
	if err != nil {
		return err
	}
	if m.JSON {
		return c.printJSON(map[string]any{"pairs": pairs})
	}
	widthA, widthB := max(len(m.A), 6), max(len(m.B), 6)
	c.say("%-*s  %-*s  cosine", widthA, m.A, widthB, m.B)
	for _, p := range pairs {
		c.say("%-*s  %-*s  %.4f", widthA, report.ComponentName(p.A), widthB, report.ComponentName(p.B), p.Cosine)
	}
	return nil
}
