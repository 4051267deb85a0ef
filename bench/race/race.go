package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/pprof"
	"strings"
	"time"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/bench/internal/harness"
	"github.com/nmf/nmf/internal/reference"
)

// A race is one run of the command.
type race struct {
	out    io.Writer
	cases  []harness.Case
	starts int
	chart  string

	// patience, if positive, is the time after which a case gets no further start.
	patience time.Duration

	peers  harness.Peers
	scikit harness.Scikit
	timed  map[string][]func() error // our side's timed calls by case, if they are to be profiled
}

// A problem is a case with its matrix loaded.
type problem struct {
	harness.Case
	v mat.Matrix
}

// An outcome is what one side took, and what it reached.
type outcome struct {
	seconds    float64
	iterations int
	loss       float64
}

// open starts the peer and prints what is being compared.
func (r *race) open() error {
	machine, err := harness.Machine()
	if err != nil {
		return err
	}
	if r.peers, err = harness.FindPeers(); err != nil {
		return err
	}
	if r.scikit, err = r.peers.StartScikit(); err != nil {
		return err
	}
	about, err := r.scikit.About()
	if err != nil {
		return errors.Join(err, r.scikit.Close())
	}
	fmt.Fprintf(r.out, "- Command: `%s`\n- Machine: %s\n- Peer: %s; %s\n",
		strings.Join(append([]string{"go run ./bench/race"}, os.Args[1:]...), " "), machine, about.Versions, about.BLAS)
	r.explain(`Both sides get the same matrix, rank, precision and cores, and run in turn. A time covers the whole
call, set-up included; for a short call it is the median of up to five. Every loss is recomputed from the
factors in float64. Cases are float64 unless marked, and Frobenius unless named -kl or -is (Itakura-Saito).`)
	return nil
}

// explain prints a paragraph.
func (r *race) explain(format string, args ...any) { fmt.Fprintf(r.out, "\n"+format+"\n", args...) }

// each calls run on each case in turn.
func (r *race) each(cases []harness.Case, run func(p *problem) error) error {
	for _, c := range cases {
		v, err := c.Load()
		if err == nil {
			err = errors.Join(run(&problem{c, v}), r.scikit.Forget())
		}
		if err != nil {
			return fmt.Errorf("%s: %w", c.Name, err)
		}
	}
	return nil
}

// loss recomputes the loss of w and h in float64.
func (p *problem) loss(w, h mat.Matrix) float64 { return reference.Loss(p.v, w, h, p.Loss.Beta()) }

// timePeer times one of the peer's calls.
func (p *problem) timePeer(call func() (harness.PeerFit, error)) (outcome, error) {
	var fit harness.PeerFit
	seconds, err := harness.Repeat(func() (_ float64, err error) {
		fit, err = call()
		return fit.Seconds, err
	})
	if err != nil {
		return outcome{}, err
	}
	harness.Settle()
	return outcome{seconds, fit.Iterations, p.loss(fit.W.Matrix, fit.H.Matrix)}, nil
}

// timeOurs times one of our calls.
func (r *race) timeOurs(p *problem, call func() (*nmf.Model, error)) (outcome, error) {
	var model *nmf.Model
	run := func() (err error) {
		model, err = call()
		return err
	}
	seconds, err := harness.Time(run)
	if err != nil {
		return outcome{}, err
	}
	if r.timed != nil {
		r.timed[p.Name] = append(r.timed[p.Name], run)
	}
	return outcome{seconds, model.Report.Iterations, p.loss(model.W, model.H)}, nil
}

func (p *problem) fit(opts nmf.Options) (*nmf.Model, error) {
	opts.Loss = p.Loss
	return nmf.Fit(context.Background(), p.v, p.Rank, opts)
}

// timeFit times a call of Fit.
func (r *race) timeFit(p *problem, opts nmf.Options) (outcome, error) {
	return r.timeOurs(p, func() (*nmf.Model, error) { return p.fit(opts) })
}

// writeProfile repeats each case's timed calls for a second, so that the
// profile holds nothing else and weighs the cases alike.
func (r *race) writeProfile(path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	err = pprof.StartCPUProfile(file)
	for name, runs := range r.timed {
		pprof.Do(context.Background(), pprof.Labels("case", name), func(context.Context) {
			for i, began := 0, time.Now(); err == nil && time.Since(began) < time.Second; i++ {
				err = runs[i%len(runs)]()
			}
		})
	}
	pprof.StopCPUProfile()
	return errors.Join(err, file.Close())
}

// A result is a case's speed-up.
type result struct {
	harness.Case
	speedup float64
}

type results []result

func (s *results) add(p *problem, speedup float64) harness.Speedup {
	*s = append(*s, result{p.Case, speedup})
	return harness.Speedup(speedup)
}

var families = []struct{ key, name string }{{"frobenius", "Frobenius"}, {"beta", "KL and Itakura-Saito"}}

// of returns the speed-ups of a family's cases.
func (s results) of(family string) (speedups []float64) {
	for _, c := range s {
		if c.Family() == family {
			speedups = append(speedups, c.speedup)
		}
	}
	return speedups
}

// summarize prints each family's geometric mean.
func (s results) summarize(table *harness.Table) {
	for _, family := range families {
		if speedups := s.of(family.key); speedups != nil {
			table.Summary("Geometric mean, "+family.name, harness.Speedup(stat.GeometricMean(speedups, nil)))
		}
	}
}
