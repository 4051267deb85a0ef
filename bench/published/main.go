// Published reruns the experiments of the papers that the methods come from, and
// prints Markdown tables.
//
//	NMF_DATA=folder go run ./bench/published EXPERIMENT...
//
// Without an argument it lists the experiments. Each is a file of its own, which
// adds itself to the table below.
package main

import (
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/nmf/nmf/bench/internal/harness"
)

type experiment struct {
	about string
	run   func(out io.Writer) error
}

var experiments = map[string]experiment{}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "published:", err)
		os.Exit(1)
	}
}

func run(names []string) error {
	if len(names) == 0 {
		for _, name := range slices.Sorted(maps.Keys(experiments)) {
			fmt.Printf("%-22s %s\n", name, experiments[name].about)
		}
		return nil
	}
	for _, name := range names {
		if experiments[name].run == nil {
			return fmt.Errorf("experiment is %q, want one of %q", name, slices.Sorted(maps.Keys(experiments)))
		}
	}
	machine, err := harness.Machine()
	if err != nil {
		return err
	}
	fmt.Println(machine)
	for _, name := range names {
		if err := experiments[name].run(os.Stdout); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}
