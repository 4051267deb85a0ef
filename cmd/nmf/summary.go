package main

import (
	"fmt"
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
	c.say("%s in %.3g s (solver %v, float%d, %v).", report.Ending(r), r.Seconds, r.Solver, r.Precision, r.Backend)
	c.say("Relative error %s, %v loss %.6g.", report.Percent(r.RelativeError), m.Objective.Loss, r.Loss)
	if r.Q > 0 {
		c.say("Q is %.6g, and right uncertainties would give about %.6g.", r.Q, r.ExpectedQ)
	}
	heading := "  top features"
	if m.ImageShape != nil {
		heading = ""
	} else if m.Features == nil {
		heading = "  top rows"
	}
	c.say("")
	c.say("%-5s %7s%s", "", "share", heading)
	for k, share := range r.Shares[:min(len(r.Shares), summaryComponents)] {
		line := fmt.Sprintf("%-5s %7s", report.ComponentName(k), report.Percent(share))
		if heading != "" {
			line += "  " + topFeatures(m, k)
		}
		c.say("%s", line)
	}
	if more := len(r.Shares) - summaryComponents; more > 0 {
		c.say("and %d more", more)
	}
	c.say("")
	for _, warning := range r.Warnings {
		c.warn("%s", warning)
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
