// Rank times the choice of rank beside scikit-learn's fits and SciPy's singular
// values, and prints Markdown tables.
//
//	NMF_DATA=folder go run ./bench/rank
package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/bench/internal/harness"
	"github.com/nmf/nmf/rank"
)

//go:embed peers.py
var script []byte

// An answer is the peer's time and its result: a rank, or a relative error.
type answer struct{ Seconds, Result float64 }

var cases = []struct {
	file string
	opts rank.Options
}{
	{"genes/golub.npy", rank.Options{Method: rank.Consensus}},
	{"images/peppers.png", rank.Options{Method: rank.Energy, Delta: 0.1}},
	{"images/peppers.png", rank.Options{Method: rank.Sum, Delta: 0.1}},
	{"faces/orl.npy", rank.Options{Method: rank.Energy, Delta: 0.15}},
	{"text/bbc.mtx.gz", rank.Options{Method: rank.Energy, Delta: 0.8}},
	{"text/bbc.mtx.gz", rank.Options{Method: rank.Energy, Delta: 0.3}},
	{"text/newsgroups.mtx.gz", rank.Options{Method: rank.Energy, Delta: 0.45}},
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "rank:", err)
		os.Exit(1)
	}
}

func run() (err error) {
	peers, errPeers := harness.FindPeers()
	machine, errMachine := harness.Machine()
	if err := errors.Join(errPeers, errMachine); err != nil {
		return err
	}
	python, err := peers.StartPython(script)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, python.Close()) }()
	fmt.Println(machine)
	table := harness.NewTable(os.Stdout, "Choosing the rank", "Data", "Method", "Ours", "Against the peer", "Our result", "The peer's")
	for _, c := range cases {
		v, err := harness.Data(c.file)()
		if err != nil {
			return err
		}
		ours, theirs, err := race(python, v, c.opts)
		if err != nil {
			return err
		}
		method := c.opts.Method.String()
		if c.opts.Delta > 0 {
			method += fmt.Sprint(", δ = ", c.opts.Delta)
		}
		table.Row(c.file, method, harness.Seconds(ours.Seconds), harness.Speedup(theirs.Seconds/ours.Seconds),
			fmt.Sprintf("%.5g", ours.Result), fmt.Sprintf("%.5g", theirs.Result))
	}
	return nil
}

// race gives the rank as the result or, for consensus, the mean over the ranks
// of the best fit's error.
func race(python *harness.Python, v mat.Matrix, opts rank.Options) (ours, theirs answer, err error) {
	var survey *rank.Survey
	harness.Settle()
	ours.Seconds, err = harness.Time(func() (err error) {
		survey, err = rank.Choose(context.Background(), v, opts)
		return err
	})
	if err != nil {
		return ours, theirs, err
	}
	if opts.Method != rank.Consensus {
		ours.Result = float64(survey.Rank)
		err = python.Call("rule", harness.Args{"v": v, "method": opts.Method, "delta": opts.Delta, "needed": survey.Rank}, &theirs)
		return ours, theirs, err
	}
	for _, score := range survey.Scores {
		ours.Result += score.RelativeError / float64(len(survey.Scores))
	}
	err = python.Call("survey", harness.Args{"v": v}, &theirs)
	return ours, theirs, err
}
