package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/nmf/nmf"
)

// inheritProblem readies in and opts to go on from the earlier result. As that result
// will be replaced, it refuses whatever would make this another problem.
func (f *fitCommand) inheritProblem(earlier *result, in *input, opts *nmf.Options, now source) error {
	m, was := earlier.model, earlier.model.Objective
	saved := objectiveFlags{was.Loss, was.PenaltyW.L1, was.PenaltyH.L1, was.PenaltyW.L2, was.PenaltyH.L2, was.RawPenalties}
	switch command := earlier.source.Command; {
	case command != "" && command != now.Command:
		return fmt.Errorf("%w: %s is the result of %s, want one of fit", nmf.ErrOption, f.Out, command)
	case f.Rank.n != 0 && f.Rank.n != m.Rank():
		return fmt.Errorf("%w: the rank is %d, want %d as in %s", nmf.ErrOption, f.Rank.n, m.Rank(), f.Out)
	case f.objectiveFlags != (objectiveFlags{}) && f.objectiveFlags != saved:
		return fmt.Errorf("%w: found %s, want no such flags or %s as in %s", nmf.ErrOption, f.objectiveFlags.spell(), saved.spell(), f.Out)
	case slices.ContainsFunc(earlier.source.Flags, takesManyFits):
		return fmt.Errorf("%w: %s was made with --consensus or --robust, and cannot be resumed: fit again with --force", nmf.ErrOption, f.Out)
	case command != "" && !slices.Equal(now.Flags, earlier.source.Flags):
		list := func(flags []string) string { return cmp.Or(strings.Join(flags, " "), "none") }
		return fmt.Errorf("%w: of the flags that shape the problem, this run has %s, and the one that made %s had %s", nmf.ErrOption, list(now.Flags), f.Out, list(earlier.source.Flags))
	}
	opts.Init, opts.W0, opts.H0, opts.Restarts = nmf.InitAuto, nil, nil, 0
	if opts.Solver == nmf.Auto {
		opts.Solver = m.Report.Solver
	}
	m.Objective.Missing, m.Objective.Negatives = opts.Missing, opts.Negatives
	in.inherit(m, likeV)
	return nil
}

func takesManyFits(flag string) bool {
	return strings.HasPrefix(flag, "--consensus") || strings.HasPrefix(flag, "--robust")
}

// resume also checks that the input holds the values that were fitted.
func (f *fitCommand) resume(earlier *result, in *input, opts *nmf.Options, now source) error {
	if err := f.inheritProblem(earlier, in, opts, now); err != nil {
		return err
	}
	_, lengths, err := earlier.model.SampleErrors(in.v, *opts)
	if err != nil || earlier.lengths == nil || f.Force {
		return err
	}
	if floats.Distance(lengths, earlier.lengths, 2) > 1e-5*floats.Norm(earlier.lengths, 2) {
		return fmt.Errorf("%w: %s does not hold the values that %s was fitted to; --force goes on all the same", nmf.ErrEntry, in.path, f.Out)
	}
	return nil
}
