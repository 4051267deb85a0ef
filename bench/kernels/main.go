// Kernels times every kernel on every back end, on one core, and prints Markdown
// tables: each speed as a share of the CPU's measured limit, and the two products
// of an iteration against OpenBLAS.
//
//	go run ./bench/kernels [flags]
//
// It installs OpenBLAS with micromamba, unless NMF_PEERS names an environment that
// has NumPy. Run it on an idle machine.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/nmf/nmf/bench/internal/harness"
	"github.com/nmf/nmf/internal/kernelbench"
	"github.com/nmf/nmf/kernels"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "kernels:", err)
		os.Exit(1)
	}
}

func run() error {
	rankList := flag.String("ranks", "5,16,49", "the ranks, separated by commas")
	pattern := flag.String("match", "", "time only the kernels whose names match this `regexp`")
	portable := flag.Bool("go", true, "time the portable back end too")
	pair := flag.Bool("pair", true, "time the pair of products against OpenBLAS")
	flag.Parse()
	match, err := regexp.Compile(*pattern)
	if err != nil {
		return err
	}
	var ranks []int
	for text := range strings.SplitSeq(*rankList, ",") {
		rank, err := strconv.Atoi(text)
		if err != nil || rank < 1 {
			return fmt.Errorf("a rank is %q, want a whole number from 1", text)
		}
		ranks = append(ranks, rank)
	}
	backends := kernels.Available()
	if !*portable {
		backends = backends[1:]
	}
	runtime.GOMAXPROCS(1) // for the peer too
	fmt.Printf("One core of %s, with %s.\n", kernels.CPU().Name, runtime.Version())
	if err := errors.Join(shares[float64](backends, ranks, match), shares[float32](backends, ranks, match)); err != nil || !*pair {
		return err
	}
	return pairs()
}

// shares prints the table of one precision.
func shares[T kernels.Float](backends []kernels.Backend, ranks []int, match *regexp.Regexp) error {
	var sets []*kernels.Set[T]
	columns := []string{"kernel"}
	limits := [3][]any{{"limit: FMA peak"}, {"limit: divide rate"}, {"limit: reading 256 KiB"}}
	for _, backend := range backends {
		set, err := kernels.For[T](backend)
		if err != nil {
			return err
		}
		sets, columns = append(sets, set), append(columns, backend.String())
		for i, limit := range kernelbench.Limits[T](backend, 256<<10) {
			limits[i] = append(limits[i], describe(limit))
		}
	}
	table := harness.NewTable(os.Stdout, fmt.Sprintf("Kernels in %T", T(0)), columns...)
	for _, row := range limits {
		table.Row(row...)
	}
	for _, w := range workloads[T](ranks) {
		if !match.MatchString(w.Name) {
			continue
		}
		cells := []any{strings.ReplaceAll(w.Name, "/", ", ")}
		for _, set := range sets {
			call, cost := w.Prepare(set)
			cells = append(cells, describe(kernelbench.Measure[T](set.Backend(), call, cost)))
		}
		table.Row(cells...)
	}
	return nil
}

// workloads lists each kernel's ranks together.
func workloads[T kernels.Float](ranks []int) (all []kernelbench.Workload[T]) {
	for i := range kernelbench.Ranked[T](1) {
		for _, rank := range ranks {
			all = append(all, kernelbench.Ranked[T](rank)[i])
		}
	}
	return slices.Concat(all, kernelbench.Others[T]())
}

func describe(s kernelbench.Speed) string {
	text := fmt.Sprintf("%.0f %s", s.Rate, s.Unit)
	switch {
	case s.Rate == 0:
		return "not measured"
	case s.Rate < 10:
		text = fmt.Sprintf("%.2g %s", s.Rate, s.Unit)
	}
	if s.Share > 0 {
		text += fmt.Sprintf(", %.0f%%", 100*s.Share)
	}
	return text
}
