package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/atomicfile"
	"github.com/nmf/nmf/internal/report"
	"github.com/nmf/nmf/rank"
)

type rankCommand struct {
	Input string `arg:"" help:"A matrix file, a 10x folder, a folder of images, or - for standard input."`

	Method   rank.Method `group:"Method" placeholder:"NAME" help:"holdout (the default), consensus, energy, sum or error."`
	Delta    *float64    `group:"Method" placeholder:"D" help:"The error that energy, sum and error allow. Default: 0.1."`
	Ranks    rankRange   `group:"Method" placeholder:"LO:HI" help:"The ranks to try. Default: 2:10 for consensus, else a search."`
	Restarts int         `group:"Method" placeholder:"N" help:"Fits at each rank. Default: 20 for consensus, else 1."`

	Plot  string `group:"Output" placeholder:"FILE" help:"Draw the scores, as .png, .svg or .pdf."`
	Force bool   `group:"Output" short:"f" help:"Replace the plot if it exists."`
	jsonFlag

	inputFlags     `group:"Input"`
	objectiveFlags `group:"Objective"`
	entryFlags     `group:"Objective"`
	solverFlags    `group:"Solver"`
}

func (*rankCommand) Help() string {
	return `Scores the ranks, picks one, and says so if the data support no clear choice.

  holdout    the smallest rank that predicts held-out entries as well as any
  consensus  the rank at which restarts agree best on how the samples group
  energy     the smallest at which the SVD's relative error is at most --delta
  sum        the smallest that leaves out at most --delta of the singular values' sum
  error      the smallest at which NMF's relative error is at most --delta

Examples:

  nmf rank expression.csv
  nmf rank expression.csv --method consensus --ranks 2:8 --restarts 50 --plot ranks.png
  nmf rank picture.png --method error --delta 0.05`
}

// rankRange is the value of --ranks.
type rankRange struct{ lowest, highest int }

func (r *rankRange) UnmarshalText(text []byte) error {
	_, err := fmt.Sscanf(string(text)+"\n", "%d:%d\n", &r.lowest, &r.highest)
	if err != nil || r.lowest < 1 || r.highest < r.lowest {
		return fmt.Errorf("found %q, want the lowest and the highest rank, such as 2:10", text)
	}
	return nil
}

func (r *rankCommand) Run(c *console) error {
	fit, err := r.options()
	if err != nil {
		return err
	}
	format, err := plotFormat(r.Plot, r.Force)
	if err != nil {
		return err
	}
	r.objectiveFlags.apply(&fit)
	fit.Restarts = r.Restarts
	opts := rank.Options{Method: r.Method, Lowest: r.Ranks.lowest, Highest: r.Ranks.highest, Fit: fit}
	if r.Delta != nil {
		if opts.Delta = *r.Delta; opts.Delta == 0 {
			return fmt.Errorf("%w: --delta is 0, want a value above that", nmf.ErrOption)
		}
	}
	in, err := r.read(c, r.Input)
	if err != nil {
		return err
	}
	defer in.close()
	if err := r.entryFlags.apply(&opts.Fit, in, nmf.Objective{}); err != nil {
		return err
	}
	survey, err := chooseRank(c, in, opts)
	if err != nil {
		return err
	}
	ranks, series := tabulate(survey)
	printScores(c, survey, series)
	printChoice(c, survey)
	if r.Plot != "" {
		if err := atomicfile.Write(r.Plot, func(w io.Writer) error { return report.WriteScores(w, format, ranks, survey.Rank, series) }); err != nil {
			return err
		}
		c.say("Wrote %s.", r.Plot)
	}
	if r.JSON {
		return c.printJSON(survey)
	}
	return nil
}

// chooseRank runs a survey, and shows a terminal how far it is.
func chooseRank(c *console, in *input, opts rank.Options) (*rank.Survey, error) {
	ctx, stop := c.interruptible()
	defer stop()
	if c.onTerminal() {
		opts.Progress = func(s rank.Score) { fmt.Fprintf(c.stderr, "\rScored rank %-6d", s.Rank) }
		defer fmt.Fprintf(c.stderr, "\r%18s\r", "")
	}
	survey, err := rank.Choose(ctx, in.v, opts)
	if err != nil && ctx.Err() != nil {
		return nil, interrupted("interrupted before a rank was chosen")
	}
	return survey, in.locate(err)
}

func printChoice(c *console, s *rank.Survey) {
	if s.Clear {
		c.say("Rank %d, by method %v.", s.Rank, s.Method)
	} else {
		c.say("No clear choice: %s. Method %v gives rank %d.", s.Doubt, s.Method, s.Rank)
	}
}

// tabulate returns the figures of a survey by column, with the deciding one first.
func tabulate(s *rank.Survey) (ranks []int, series []report.Series) {
	add := func(name string, figure func(rank.Score) float64) {
		column := report.Series{Name: name}
		for _, score := range s.Scores {
			column.Values = append(column.Values, figure(score))
		}
		series = append(series, column)
	}
	for _, score := range s.Scores {
		ranks = append(ranks, score.Rank)
	}
	names := map[rank.Method][]string{
		rank.Holdout: {"held-out loss", "fit error"}, rank.Consensus: {"cophenetic", "fit error"},
		rank.Energy: {"energy", "SVD error"}, rank.Sum: {"share of sum", "SVD error"}, rank.FitError: {"fit error"},
	}[s.Method]
	add(names[0], func(s rank.Score) float64 { return s.Value })
	if s.Method == rank.Consensus {
		add("dispersion", func(s rank.Score) float64 { return s.Dispersion })
		add("purity", func(s rank.Score) float64 { return s.Purity })
		add("least stable", func(s rank.Score) float64 { return slices.Min(s.Stability) })
	}
	if len(names) > 1 {
		add(names[1], func(s rank.Score) float64 { return s.RelativeError })
	}
	return ranks, series
}

// printScores prints a row for each rank, or for some of many, with a bar for the first series.
func printScores(c *console, s *rank.Survey, series []report.Series) {
	const mostRows, barWidth = 40, 20
	line := "rank"
	for _, column := range series {
		line += fmt.Sprintf("%14s", column.Name)
	}
	c.say("%s", line)
	least, most := slices.Min(series[0].Values), slices.Max(series[0].Values)
	every := 1 + (len(s.Scores)-1)/mostRows
	for i, score := range s.Scores {
		if i%every != 0 && score.Rank != s.Rank && score.Rank != s.Rank-1 {
			continue
		}
		line := fmt.Sprintf("%4d", score.Rank)
		for _, column := range series {
			line += fmt.Sprintf("%14.6g", column.Values[i])
		}
		length := barWidth
		if most > least {
			length = 1 + int((barWidth-1)*((score.Value-least)/(most-least)))
		}
		if line += "  " + strings.Repeat("█", length); score.Rank == s.Rank {
			line += " ←"
		}
		c.say("%s", line)
	}
}
