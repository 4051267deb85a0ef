package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/report"
)

const (
	summaryComponents = 30
	summaryFeatures   = 8
)

// summarize prints how a fit went and what it found.
func summarize(c *console, m *nmf.Model) {
	r := &m.Report
	if r.MissingEntries > 0 {
		c.say("Left out %s.", report.Count(r.MissingEntries, "missing value"))
	}
	sayEnding(c, r, m.Objective.Loss)
	if r.Q > 0 {
		c.say("Q is %.6g, and right uncertainties would give about %.6g.", r.Q, r.ExpectedQ)
	}
	c.say("")
	if m.ImageShape != nil {
		listShares(c, r.Shares)
	} else {
		listComponents(c, m)
	}
	c.say("")
	for _, warning := range r.Warnings {
		c.warn("%s", warning)
	}
}

func sayEnding(c *console, r *nmf.Report, loss nmf.Loss) {
	c.say("%s in %.3g s (solver %v, float%d, %v).", report.Ending(r), r.Seconds, r.Solver, r.Precision, r.Backend)
	c.say("Relative error %s, %v loss %.6g.", report.Percent(r.RelativeError), loss, r.Loss)
}

func shareLine(k int, share float64) string {
	return fmt.Sprintf("%-5s %7s", report.ComponentName(k), report.Percent(share))
}

// listShares is for pictures, whose top pixels would say nothing.
func listShares(c *console, shares []float64) {
	const perLine = 5
	var cells []string
	for k, share := range shares {
		cells = append(cells, shareLine(k, share))
	}
	for line := range slices.Chunk(cells, perLine) {
		c.say("%s", strings.Join(line, "   "))
	}
}

func listComponents(c *console, m *nmf.Model) {
	shares, heading := m.Report.Shares, "top features"
	if m.Features == nil {
		heading = "top rows, from 0"
	}
	c.say("%13s  %s", "share", heading)
	for k, share := range shares[:min(len(shares), summaryComponents)] {
		c.say("%s  %s", shareLine(k, share), topFeatures(m, k))
	}
	if more := len(shares) - summaryComponents; more > 0 {
		c.say("and %d more", more)
	}
}

func topFeatures(m *nmf.Model, component int) string {
	var names []string
	for _, i := range m.TopFeatures(component, summaryFeatures) {
		if m.Features == nil {
			names = append(names, fmt.Sprint(i))
		} else {
			names = append(names, shortened(m.Features[i]))
		}
	}
	return strings.Join(names, ", ")
}
