package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/pprof"
	"time"

	"github.com/klauspost/cpuid/v2"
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
	reuse  bool
	sweep  bool
	busy   bool

	// estimated is set once a time of the peer was scaled from another run.
	estimated bool

	peers  harness.Peers
	scikit harness.Scikit // not started under reuse
	about  harness.About
	timed  map[string][]func() error // our side's timed calls, by case
}

// A problem is a case with its matrix loaded.
type problem struct {
	harness.Case
	v   mat.Matrix
	key string // tells the problem and the peer's version apart in the cache
}

// An outcome is what one side took, and what it reached.
type outcome struct {
	Seconds    float64
	Iterations int
	Loss       float64
}

var errNotCached = errors.New("no time of the peer is cached: run once without -reuse")

// open starts the peer and prints what is being compared.
func (r *race) open() error {
	r.timed = map[string][]func() error{}
	machine, err := harness.Machine()
	if err != nil {
		return err
	}
	note := ""
	if r.reuse {
		var ok bool
		if r.about, ok = harness.Recall[harness.About](r.conditions()); !ok {
			return errNotCached
		}
		note = " Its times are from an earlier run."
	} else {
		if r.peers, err = harness.FindPeers(); err != nil {
			return err
		}
		if r.scikit, err = r.peers.StartScikit(); err != nil {
			return err
		}
		if r.about, err = r.scikit.About(); err != nil {
			return err
		}
	}
	if r.busy {
		machine += ", beside a busy process"
	}
	fmt.Fprintf(r.out, "Machine: %s.\nPeer: %s; %s.%s\n", machine, r.about.Versions, r.about.BLAS, note)
	return nil
}

func (r *race) close() error {
	if r.scikit.Python == nil {
		return nil
	}
	return r.scikit.Close()
}

// each calls run on each case in turn. Under reuse it passes over the cases
// that the peer was never timed on.
func (r *race) each(run func(p *problem) error) error {
	for _, c := range r.cases {
		v, err := c.Load()
		if err != nil {
			return fmt.Errorf("%s: %w", c.Name, err)
		}
		key := fmt.Sprintf("%s|%s|%s|%d|%v|%.9g", r.about.Versions, c.Name, harness.Describe(v), c.Rank, c.Loss, reference.Mean(v))
		err = run(&problem{c, v, key})
		if !r.reuse {
			err = errors.Join(err, r.scikit.Forget())
		}
		if errors.Is(err, errNotCached) {
			fmt.Fprintf(os.Stderr, "%s: %v\n", c.Name, err)
		} else if err != nil {
			return fmt.Errorf("%s: %w", c.Name, err)
		}
	}
	return nil
}

// loss recomputes the loss of w and h in float64.
func (p *problem) loss(w, h mat.Matrix) float64 { return reference.Loss(p.v, w, h, p.Loss.Beta()) }

// conditions names what the peer's times depend on, besides the problem.
func (r *race) conditions() string {
	return fmt.Sprintf("%s|%d threads|busy %t", cpuid.CPU.BrandName, runtime.GOMAXPROCS(0), r.busy)
}

func (r *race) timeKey(p *problem, name string) string {
	return p.key + "|" + r.conditions() + "|" + name
}

// timePeer times one of the peer's calls and caches the outcome under the
// given name, or under reuse recalls it.
func (r *race) timePeer(p *problem, name string, call func() (harness.PeerFit, error)) (outcome, error) {
	key := r.timeKey(p, name)
	if r.reuse {
		if cached, ok := harness.Recall[outcome](key); ok {
			return cached, nil
		}
		return outcome{}, errNotCached
	}
	var fit harness.PeerFit
	seconds, err := harness.Repeat(func() (_ float64, err error) {
		fit, err = call()
		return fit.Seconds, err
	})
	if err != nil {
		return outcome{}, err
	}
	harness.Settle()
	result := outcome{seconds, fit.Iterations, p.loss(fit.W.Matrix, fit.H.Matrix)}
	return result, errors.Join(harness.Remember(key, result), harness.Remember(r.conditions(), r.about))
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
	r.timed[p.Name] = append(r.timed[p.Name], run)
	return outcome{seconds, model.Report.Iterations, p.loss(model.W, model.H)}, nil
}

// timeFit times a call of Fit.
func (r *race) timeFit(p *problem, opts nmf.Options) (outcome, error) {
	return r.timeOurs(p, func() (*nmf.Model, error) { return nmf.Fit(context.Background(), p.v, p.Rank, opts) })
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

// speedups collects the cases' ratios by family.
type speedups map[string][]float64

func (s speedups) add(p *problem, ratio float64) harness.Speedup {
	s[p.Family()] = append(s[p.Family()], ratio)
	return harness.Speedup(ratio)
}

// summarize prints each family's geometric mean.
func (s speedups) summarize(table *harness.Table) {
	for _, family := range [][2]string{{"frobenius", "Frobenius"}, {"beta", "KL and Itakura-Saito"}} {
		if ratios := s[family[0]]; len(ratios) > 0 {
			table.Summary("Geometric mean, "+family[1], harness.Speedup(stat.GeometricMean(ratios, nil)))
		}
	}
}
