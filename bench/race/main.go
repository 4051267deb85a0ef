// Race times this library against its peers and prints the results as Markdown.
//
//	NMF_DATA=folder go run ./bench/race -chart race.svg > race.md
//	go run ./bench/race -set sweep
//
// It installs the peers with micromamba, unless NMF_PEERS names an environment
// that has them. Run it from the repository's root, on an idle machine.
// GOMAXPROCS sets the threads of both sides, and NMF_BACKEND caps our back end.
// No figure is kept from one run to the next.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/nmf/nmf/bench/internal/harness"
)

// parts are the tables that can be asked for.
var parts = map[string]func(*race) error{
	"target":    (*race).toTarget,
	"mu":        (*race).perIteration,
	"defaults":  (*race).defaults,
	"transform": (*race).transform,
	"coder":     (*race).coder,
	"online":    (*race).online,
	"observed":  (*race).observed,
	"memory":    (*race).memory,
	"sweep":     (*race).sweep,
}

const raceParts = "target,mu,defaults,transform,coder,online,observed,memory"

// sets are the lists of cases, with the parts and starts that each has by default.
var sets = map[string]struct {
	cases  []harness.Case
	parts  string
	starts int
}{
	"race":     {harness.RaceCases, raceParts, 5},
	"held-out": {harness.HeldOutCases, raceParts, 5},
	"sweep":    {harness.SweepCases(), "sweep", 1},
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "race:", err)
		os.Exit(1)
	}
}

func run() (err error) {
	r := &race{out: os.Stdout}
	caseList := flag.String("cases", "all", "the cases to run, separated by commas: names, shell patterns, frobenius, beta or all")
	setName := flag.String("set", "race", "where the cases come from: race, held-out (other data, ranks and transposes) or sweep (shapes, ranks, densities, conditions)")
	partList := flag.String("parts", "", "the tables to print (default "+raceParts+", or sweep for that set)")
	profile := flag.String("cpuprofile", "", "afterwards run our side again, and write its CPU profile, tagged by case, to this `file`")
	flag.StringVar(&r.chart, "chart", "", "draw the part target in this .svg or .png `file`")
	flag.IntVar(&r.starts, "starts", 0, "the number of random starts (default 5, or 1 for the sweep)")
	flag.DurationVar(&r.patience, "patience", 0, "give a case no further start once it has taken this long, such as 4m")
	flag.Parse()
	set, ok := sets[*setName]
	if !ok {
		return fmt.Errorf("-set is %q, want race, held-out or sweep", *setName)
	}
	if r.starts = cmp.Or(r.starts, set.starts); r.starts < 1 {
		return fmt.Errorf("-starts is %d, want at least 1", r.starts)
	}
	if r.cases, err = harness.Pick(set.cases, *caseList); err != nil {
		return err
	}
	chosen := strings.Split(cmp.Or(*partList, set.parts), ",")
	for _, name := range chosen {
		if parts[name] == nil {
			return fmt.Errorf("part is %q, want some of %s,sweep", name, raceParts)
		}
	}
	if r.chart != "" && !slices.Contains(chosen, "target") {
		return errors.New("-chart needs the part target")
	}
	if *profile != "" {
		r.timed = map[string][]func() error{}
	}

	if err := r.open(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.scikit.Close()) }()
	for _, name := range chosen {
		began := time.Now()
		if failure := parts[name](r); failure != nil { // the other parts are still worth having
			err = errors.Join(err, fmt.Errorf("%s: %w", name, failure))
		}
		fmt.Fprintf(os.Stderr, "race: %s took %.0f s\n", name, time.Since(began).Seconds())
	}
	if err == nil && *profile != "" {
		return r.writeProfile(*profile)
	}
	return err
}
