// Race times this library against its peers and prints Markdown tables.
//
//	NMF_DATA=folder go run ./bench/race [flags]
//
// It installs the peers with micromamba, unless NMF_PEERS names an environment
// that has them. Run it from the repository's root, on an idle machine.
// GOMAXPROCS sets the threads of both sides, and NMF_BACKEND caps our back end.
package main

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/nmf/nmf/bench/internal/harness"
)

// parts are the tables that can be asked for.
var parts = map[string]func(*race) error{
	"find":     (*race).findTargets,
	"target":   (*race).toTarget,
	"mu":       (*race).perIteration,
	"defaults": (*race).defaults,
	"memory":   (*race).memory,
}

var sets = map[string][]harness.Case{"race": harness.RaceCases, "held-out": harness.HeldOutCases, "sweep": harness.SweepCases()}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "race:", err)
		os.Exit(1)
	}
}

func run() (err error) {
	r := &race{out: os.Stdout}
	partNames := strings.Join(slices.Sorted(maps.Keys(parts)), ", ")
	caseList := flag.String("cases", "all", "the cases to run, separated by commas: names, shell patterns, frobenius, beta or all")
	set := flag.String("set", "race", "where the cases come from: race, held-out (other data, ranks and transposes) or sweep (shapes, ranks, densities)")
	partList := flag.String("parts", "target,mu,defaults,memory", "the tables to print, from "+partNames+"; find times nothing and only caches the targets")
	profile := flag.String("cpuprofile", "", "afterwards run our side again, and write its CPU profile, tagged by case, to this `file`")
	flag.IntVar(&r.starts, "starts", 5, "the number of random starts")
	flag.BoolVar(&r.reuse, "reuse", false, "take the peer's times from an earlier run, and time only our side")
	flag.BoolVar(&r.busy, "busy", false, "run beside a process that keeps one core busy")
	flag.Parse()
	if r.starts < 1 {
		return fmt.Errorf("-starts is %d, want at least 1", r.starts)
	}
	if sets[*set] == nil {
		return fmt.Errorf("-set is %q, want race, held-out or sweep", *set)
	}
	r.sweep = *set == "sweep"
	if r.cases, err = harness.Pick(sets[*set], *caseList); err != nil {
		return err
	}
	var chosen []func(*race) error
	for name := range strings.SplitSeq(*partList, ",") {
		if parts[name] == nil {
			return fmt.Errorf("part is %q, want one of %s", name, partNames)
		}
		chosen = append(chosen, parts[name])
	}

	defer func() { err = errors.Join(err, r.close()) }()
	if err := r.open(); err != nil {
		return err
	}
	if r.busy {
		// The loop ends by itself if this program is killed.
		spinner := exec.Command("sh", "-c", `while kill -0 "$PPID"; do :; done`)
		if err := spinner.Start(); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, spinner.Process.Kill()) }()
	}
	for _, part := range chosen {
		if err := part(r); err != nil {
			return err
		}
	}
	if r.estimated {
		fmt.Fprintln(r.out, "\nSome of the peer's times are estimates, scaled by the iterations from another run of the same case.")
	}
	if *profile != "" {
		return r.writeProfile(*profile)
	}
	return nil
}
