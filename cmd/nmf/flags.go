package main

import (
	"fmt"
	"strconv"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/kernels"
)

// threadsFlag gives a subcommand --threads.
type threadsFlag struct {
	Threads threadCount `placeholder:"N" help:"Cores to use. Default: all."`
}

type threadCount int

func (t *threadCount) UnmarshalText(text []byte) error {
	n, err := strconv.Atoi(string(text))
	if err != nil || n < 0 || n > nmf.MaxThreads {
		return fmt.Errorf("found %q, want a whole number from 1 to %d, or 0 for all cores", text, nmf.MaxThreads)
	}
	*t = threadCount(n)
	return nil
}

// seedFlag gives a subcommand --seed.
type seedFlag struct {
	Seed uint64 `placeholder:"S" help:"Selects the random numbers. Default: 0."`
}

// backendFlag gives a subcommand --backend.
type backendFlag struct {
	Backend kernels.Backend `placeholder:"NAME" help:"Kernels, from 'nmf backends'. Default: the fastest."`
}

// jsonFlag gives a subcommand --json.
type jsonFlag struct {
	JSON bool `name:"json" group:"Output" help:"Print one JSON object, and all else on standard error."`
}

// positive returns the value of a flag, or 0 for the default if it is absent.
func positive[N int | float64](flag string, value *N, errs *[]error) N {
	if value == nil {
		return 0
	}
	if !(*value > 0) {
		*errs = append(*errs, fmt.Errorf("%w: %s is %v, want a value above 0", nmf.ErrOption, flag, *value))
	}
	return *value
}

// groupCount returns the value of --groups, or 0 if it was not given.
func groupCount(groups *int) (int, error) {
	if groups == nil {
		return 0, nil
	}
	if *groups < 1 {
		return 0, fmt.Errorf("%w: --groups is %d, want at least 1", nmf.ErrOption, *groups)
	}
	return *groups, nil
}
