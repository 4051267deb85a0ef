package main

import (
	"bytes"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/bench/internal/harness"
)

//go:embed observed.R
var observedScript []byte

// rcppIterations is the number of RcppML's iterations whose mean time is taken.
const rcppIterations = 3

// observed prints the time of an iteration on the observed entries of a matrix of ratings.
func (r *race) observed() error {
	v, err := harness.MovieLens()
	if err != nil {
		return err
	}
	table := harness.NewTable(r.out, "One iteration on observed entries", "Case", "Rank", "RcppML", "Ours", "Speed-up")
	var version string
	for _, rank := range []int{10, 30} {
		script := r.peers.Command("Rscript", "-", filepath.Join(os.Getenv("NMF_DATA"), harness.MovieLensFile),
			fmt.Sprint(rank), fmt.Sprint(rcppIterations))
		script.Stdin = bytes.NewReader(observedScript)
		answer, err := script.Output()
		if err != nil {
			return fmt.Errorf("RcppML: %w", err)
		}
		var peer float64
		if _, err := fmt.Sscan(string(answer), &version, &peer); err != nil {
			return fmt.Errorf("RcppML answered %q: %w", answer, err)
		}
		p := problem{harness.Case{Rank: rank}, v}
		ours, err := p.timeIteration(nmf.Options{Missing: nmf.MissingAbsent, MaxIter: 20, Threads: 1})
		if err != nil {
			return err
		}
		table.Row("movielens", rank, harness.Seconds(peer), harness.Seconds(ours), harness.Speedup(peer/ours))
	}
	r.explain("`MissingAbsent` against `mask_zeros` of RcppML %s, on %d ratings in %s.\n"+
		"Both run on one thread, as RcppML crashed on two.", version, harness.Stored(v), harness.Describe(v))
	return nil
}
