package main

import (
	"context"
	"fmt"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/rank"
)

// resolve turns --rank auto into a number. It returns the survey, or nil if the
// rank was given.
func (r *rankFlag) resolve(c *console, in *input, opts nmf.Options) (*rank.Survey, error) {
	if !r.auto {
		return nil, nil
	}
	// A structured model takes the rank of the plain one, and restarts are for the final fit.
	opts.Structure, opts.Restarts = nmf.Structure{}, 0
	survey, err := chooseRank(c, in, rank.Options{Fit: opts})
	if err != nil {
		return nil, fmt.Errorf("--rank auto: %w", err)
	}
	if r.n = survey.Rank; survey.Clear {
		c.say("Held-out entries give rank %d.", r.n)
	}
	return survey, nil
}

// noting returns j with the survey, if any, added to its model's report.
func (j job) noting(survey *rank.Survey) job {
	if survey == nil {
		return j
	}
	fit := j.fit
	j.fit = func(ctx context.Context, opts nmf.Options) (*nmf.Model, error) {
		model, err := fit(ctx, opts)
		if model == nil {
			return nil, err
		}
		if model.Details == nil {
			model.Details = map[string]any{}
		}
		if model.Details["rank_survey"] = survey; !survey.Clear {
			model.Report.Warnings = append(model.Report.Warnings, fmt.Sprintf("rank %d is no clear choice: %s", survey.Rank, survey.Doubt))
		}
		return model, err
	}
	return j
}
