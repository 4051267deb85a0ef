// Command command times the whole of nmf fit, from the start of its process to
// the saved result, against a Python script that reads the same file, fits it
// with scikit-learn and saves the factors. Both run at their defaults. Python's
// start-up and imports are not counted. As the two stop at different losses, nmf
// fit is timed again with just the iterations that reach the script's.
//
//	go build -o nmf ./cmd/nmf
//	NMF_DATA=folder go run ./bench/command -nmf ./nmf
package main

import (
	_ "embed"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/nmf/nmf/bench/internal/harness"
	"github.com/nmf/nmf/internal/reference"
	"github.com/nmf/nmf/matfile"
	"github.com/nmf/nmf/matrix"
)

//go:embed script.py
var script []byte

// sameLoss is the ratio up to which two losses count as equal.
const sameLoss = 1.001

// dataFiles are the cases' files as users have them. Other cases are written out first.
var dataFiles = map[string]string{
	"golub": "genes/golub.npy", "jasper": "hyperspectral/jasper.npy", "orl": "faces/orl.npy", "cbcl": "faces/cbcl.npy",
	"audio": "audio/vibe_ace_stft.npy", "bbc": "text/bbc.mtx.gz", "newsgroups": "text/newsgroups.mtx.gz", "pbmc": "genes/pbmc/matrix.mtx.gz",
}

var (
	binary   = flag.String("nmf", "nmf", "the built command")
	caseList = flag.String("cases", "all", "the cases to run, separated by commas: names, frobenius, beta or all")
	heldOut  = flag.Bool("held-out", false, "take the cases from the held-out set")
	reuse    = flag.Bool("reuse", false, "take the script's figures from an earlier run, where there was one")
)

func main() {
	flag.Parse()
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "command:", err)
		os.Exit(1)
	}
}

// bench holds what the cases share.
type bench struct {
	python       *harness.Python
	dir, setting string
}

// An outcome is one side's time, and the loss of the factors that it saved.
type outcome struct{ Seconds, Loss float64 }

func run() (err error) {
	cases := harness.RaceCases
	if *heldOut {
		cases = harness.HeldOutCases
	}
	if cases, err = harness.Pick(cases, *caseList); err != nil {
		return err
	}
	peers, err := harness.FindPeers()
	if err != nil {
		return err
	}
	var b bench
	if b.dir, err = os.MkdirTemp("", "nmf-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	if b.python, err = peers.StartPython(script); err != nil {
		return err
	}
	defer b.python.Close()
	machine, err := harness.Machine()
	if err := errors.Join(err, b.python.Call("version", nil, &b.setting)); err != nil {
		return err
	}
	fmt.Printf("%s; %s\n", machine, b.setting)
	machine, _, _ = strings.Cut(machine, ", back end")
	b.setting += machine

	table := harness.NewTable(os.Stdout, "From file to saved result", "Case", "Python script", "nmf fit", "Our loss over the script's", "Speed-up", "To the script's loss", "Speed-up")
	var speedups, toSameLoss []float64
	for _, c := range cases {
		theirs, ours, matched, err := b.compare(c)
		if err != nil {
			return fmt.Errorf("%s: %w", c.Name, err)
		}
		speedups, toSameLoss = append(speedups, theirs.Seconds/ours.Seconds), append(toSameLoss, theirs.Seconds/matched.Seconds)
		table.Row(c.Name, harness.Seconds(theirs.Seconds), harness.Seconds(ours.Seconds),
			fmt.Sprintf("%.4f", ours.Loss/theirs.Loss), harness.Speedup(theirs.Seconds/ours.Seconds),
			fmt.Sprintf("%s (%.4f)", harness.Seconds(matched.Seconds), matched.Loss/theirs.Loss), harness.Speedup(theirs.Seconds/matched.Seconds))
	}
	table.Summary("Geometric mean", harness.Speedup(stat.GeometricMean(speedups, nil)), "–", harness.Speedup(stat.GeometricMean(toSameLoss, nil)))
	return nil
}

func (b *bench) compare(c harness.Case) (theirs, ours, matched outcome, err error) {
	v, err := c.Load()
	if err != nil {
		return theirs, ours, matched, err
	}
	path, err := b.inputFile(c, v)
	if err != nil {
		return theirs, ours, matched, err
	}
	key := fmt.Sprint("command", b.setting, c.Name, c.Rank, c.Loss)
	theirs, known := harness.Recall[outcome](key)
	if !known || !*reuse {
		theirs, err = b.measure(c, v, func(out string) (seconds float64, err error) {
			return harness.Repeat(func() (float64, error) {
				err := b.python.Call("run", harness.Args{"path": path, "rank": c.Rank, "beta": c.Loss.Beta(), "out": out}, &seconds)
				return seconds, err
			})
		})
		if err == nil {
			err = harness.Remember(key, theirs)
		}
		if err != nil {
			return theirs, ours, matched, err
		}
		harness.Settle()
	}
	ours, trace, err := b.fit(c, v, path)
	reached := slices.IndexFunc(trace, func(row [3]float64) bool { return row[0] > 0 && row[2] <= sameLoss*theirs.Loss })
	if err != nil || reached < 0 {
		return theirs, ours, ours, err
	}
	matched, _, err = b.fit(c, v, path, "--max-iter", fmt.Sprint(int(trace[reached][0])))
	return theirs, ours, matched, err
}

// fit times the command, and returns the iteration, seconds and loss of each step.
func (b *bench) fit(c harness.Case, v mat.Matrix, path string, flags ...string) (o outcome, trace [][3]float64, err error) {
	var report struct{ Trace [][3]float64 }
	o, err = b.measure(c, v, func(out string) (float64, error) {
		seconds, err := harness.Time(func() error {
			args := []string{"fit", path, "--rank", fmt.Sprint(c.Rank), "--loss", c.Loss.String(), "--out", out, "--force"}
			if text, err := exec.Command(*binary, append(args, flags...)...).CombinedOutput(); err != nil {
				return fmt.Errorf("%w: %s", err, text)
			}
			return nil
		})
		if err != nil {
			return 0, err
		}
		text, err := os.ReadFile(filepath.Join(out, "report.json"))
		return seconds, errors.Join(err, json.Unmarshal(text, &report))
	})
	return o, report.Trace, err
}

func (b *bench) inputFile(c harness.Case, v mat.Matrix) (string, error) {
	if name, ok := dataFiles[strings.TrimSuffix(c.Name, "-kl")]; ok {
		return filepath.Join(os.Getenv("NMF_DATA"), name), nil
	}
	path := filepath.Join(b.dir, "input.npy")
	if matrix.IsSparse(v) {
		path = filepath.Join(b.dir, "input.mtx.gz")
	}
	return path, matfile.Write(path, v, matfile.Names{})
}

// measure gives timed a new directory, and works out the loss of what it saved there.
func (b *bench) measure(c harness.Case, v mat.Matrix, timed func(out string) (float64, error)) (o outcome, err error) {
	out, err := os.MkdirTemp(b.dir, "")
	if err != nil {
		return o, err
	}
	if o.Seconds, err = timed(out); err != nil {
		return o, err
	}
	var factors [2]mat.Matrix
	for i, name := range []string{"W.npy", "H.npy"} {
		file, err := matfile.Read(filepath.Join(out, name), matfile.Options{})
		if err != nil {
			return o, err
		}
		defer file.Close()
		factors[i] = file.Matrix
	}
	o.Loss = reference.Loss(v, factors[0], factors[1], c.Loss.Beta())
	return o, nil
}
