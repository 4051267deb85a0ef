// Kernels times every kernel on every back end, on one core, and prints Markdown
// tables: each speed as a share of the CPU's measured limit, the two products of an
// iteration against OpenBLAS, and package blas against OpenBLAS and gonum.
//
//	go run ./bench/kernels [flags]
//
// It installs OpenBLAS with micromamba, unless NMF_PEERS names an environment that
// has SciPy. Run it on an idle machine.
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
	tables := flag.String("tables", "shares,pair,blas", "the tables to print")
	rankList := flag.String("ranks", "5,16,49", "the ranks in the table of shares")
	orderList := flag.String("orders", "1024", "the sizes of the matrices in the table of blas")
	pattern := flag.String("match", "", "time only the kernels whose names match this `regexp`")
	portable := flag.Bool("go", true, "time the portable back end too")
	flag.Parse()
	match, errMatch := regexp.Compile(*pattern)
	ranks, errRanks := sizes(*rankList)
	orders, errOrders := sizes(*orderList)
	if err := errors.Join(errMatch, errRanks, errOrders); err != nil {
		return err
	}
	backends := kernels.Available()
	if !*portable {
		backends = backends[1:]
	}
	runtime.GOMAXPROCS(1) // for the peer too
	fmt.Printf("One core of %s, with %s.\n", kernels.CPU().Name, runtime.Version())
	for name := range strings.SplitSeq(*tables, ",") {
		var err error
		switch name {
		case "shares":
			err = errors.Join(shares[float64](backends, ranks, match), shares[float32](backends, ranks, match))
		case "pair":
			err = withPeer(pairTable)
		case "blas":
			err = withPeer(func(p *peer) error { return blasTable(p, orders) })
		default:
			err = fmt.Errorf("a table is %q, want shares, pair or blas", name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// sizes reads a list with commas.
func sizes(list string) (all []int, err error) {
	for text := range strings.SplitSeq(list, ",") {
		size, err := strconv.Atoi(text)
		if err != nil || size < 1 {
			return nil, fmt.Errorf("a size is %q, want a whole number from 1", text)
		}
		all = append(all, size)
	}
	return all, nil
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
