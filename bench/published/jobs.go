package main

import (
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/bench/internal/harness"
	"github.com/nmf/nmf/ensemble"
	"github.com/nmf/nmf/internal/score"
	"github.com/nmf/nmf/matrix"
	"github.com/nmf/nmf/prepare"
)

func init() {
	experiments["preparation"] = experiment{"how well topics and gene programs agree with known classes", agreementWithClasses}
	experiments["consensus"] = experiment{"how alike consensus factors of blood cells are from seed to seed", consensusAcrossSeeds}
	experiments["consensus-time"] = experiment{"a consensus of 100 restarts against those restarts in scikit-learn", consensusTime}
}

// A labelledJob is a raw matrix whose samples have known classes.
type labelledJob struct {
	name, matrix, labels string
	rank                 int
	how                  prepare.Options
}

var bloodCells = labelledJob{"pbmc", "genes/pbmc/matrix.mtx.gz", "genes/pbmc/cells.tsv", 10, prepare.Options{MinSamples: 20, TopVariable: 2000, Scale: prepare.UnitVariance}}

func (j labelledJob) load() (raw, prepared mat.Matrix, err error) {
	if raw, err = harness.Data(j.matrix)(); err != nil {
		return nil, nil, err
	}
	prepared, err = j.prepare(raw)
	return raw, prepared, err
}

func (j labelledJob) prepare(raw mat.Matrix) (mat.Matrix, error) {
	recipe, err := prepare.Learn(raw, nil, j.how)
	if err != nil {
		return nil, err
	}
	return recipe.Apply(raw)
}

// classes reads a list, or else the second column of a table with a header.
func (j labelledJob) classes() (classes []string, err error) {
	file, err := os.Open(filepath.Join(os.Getenv("NMF_DATA"), j.labels))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	reader := csv.NewReader(file)
	reader.Comma = '\t'
	records, err := reader.ReadAll()
	for line, record := range records {
		if column := min(1, len(record)-1); line >= column {
			classes = append(classes, record[column])
		}
	}
	return classes, err
}

func agreementWithClasses(out io.Writer) error {
	table := harness.NewTable(out, "NMI of the main components with the classes", "Data", "Rank", "Raw", "Prepared", "Preparation", "Fit")
	for _, j := range []labelledJob{
		{"bbc", "text/bbc.mtx.gz", "text/bbc_labels.txt", 5, prepare.Options{Scale: prepare.TFIDF}},
		{"newsgroups", "text/newsgroups.mtx.gz", "text/newsgroups_labels.txt", 20, prepare.Options{Scale: prepare.TFIDF}},
		bloodCells,
	} {
		raw, prepared, err := j.load()
		if err != nil {
			return err
		}
		classes, err := j.classes()
		if err != nil {
			return err
		}
		row := []any{j.name, j.rank}
		var m *nmf.Model
		for _, v := range []mat.Matrix{raw, prepared} {
			if m, err = nmf.Fit(context.Background(), v, j.rank, nmf.Options{}); err != nil {
				return err
			}
			row = append(row, fmt.Sprintf("%.3f", score.NMI(m.MainComponents(), classes)))
		}
		seconds, err := harness.Time(func() error { _, err := j.prepare(raw); return err })
		if err != nil {
			return err
		}
		table.Row(append(row, harness.Seconds(seconds), harness.Seconds(m.Report.Seconds))...)
	}
	return nil
}

func consensusAcrossSeeds(out io.Writer) error {
	_, v, err := bloodCells.load()
	if err != nil {
		return err
	}
	classes, err := bloodCells.classes()
	if err != nil {
		return err
	}
	var consensus, single [2]*nmf.Model
	for seed := range consensus {
		opts := nmf.Options{Seed: uint64(seed), Init: nmf.InitRandom}
		if single[seed], err = nmf.Fit(context.Background(), v, bloodCells.rank, opts); err != nil {
			return err
		}
		if consensus[seed], _, err = ensemble.Consensus(context.Background(), v, bloodCells.rank, opts); err != nil {
			return err
		}
	}
	table := harness.NewTable(out, "Seed 0 against seed 1 on pbmc", "Fit", "Median cosine", "Least cosine", "NMI")
	for i, models := range [][2]*nmf.Model{single, consensus} {
		pairs, err := nmf.Match(models[0], models[1])
		if err != nil {
			return err
		}
		var cosines []float64
		for _, pair := range pairs {
			cosines = append(cosines, pair.Cosine)
		}
		table.Row([...]string{"one random start", "consensus of 100"}[i], fmt.Sprintf("%.6f", harness.Median(cosines)), fmt.Sprintf("%.6f", slices.Min(cosines)),
			fmt.Sprintf("%.3f, %.3f", score.NMI(models[0].MainComponents(), classes), score.NMI(models[1].MainComponents(), classes)))
	}
	return nil
}

// consensusTime remembers the peer's restarts, so that a second run takes only ours.
func consensusTime(out io.Writer) error {
	_, v, err := bloodCells.load()
	if err != nil {
		return err
	}
	began := time.Now()
	if _, _, err := ensemble.Consensus(context.Background(), v, bloodCells.rank, nmf.Options{}); err != nil {
		return err
	}
	const peerRestarts = 5
	ours := time.Since(began).Seconds()
	peers, err := harness.FindPeers()
	if err != nil {
		return err
	}
	scikit, err := peers.StartScikit()
	if err != nil {
		return err
	}
	defer scikit.Close()
	about, err := scikit.About()
	if err != nil {
		return err
	}
	title := fmt.Sprintf("100 random restarts on pbmc, against %s (estimated from %d)", about.Versions, peerRestarts)
	table := harness.NewTable(out, title, "The peer's matrix", "Consensus", "scikit-learn's restarts", "Speed-up")
	for _, stored := range []mat.Matrix{v, matrix.AsDense[float64](v)} {
		theirs := 0.0
		for restart := range peerRestarts {
			key := fmt.Sprint("consensus ", about, harness.Describe(stored), restart)
			seconds, known := harness.Recall[float64](key)
			if !known {
				var fit harness.PeerFit
				settings := harness.Args{"n_components": bloodCells.rank, "init": "random", "random_state": restart}
				if err := scikit.Call("fit", harness.Args{"v": stored, "settings": settings}, &fit); err != nil {
					return err
				}
				seconds = fit.Seconds
				if err := harness.Remember(key, seconds); err != nil {
					return err
				}
			}
			theirs += seconds * ensemble.DefaultRestarts / peerRestarts
		}
		table.Row(harness.Describe(stored), harness.Seconds(ours), harness.Seconds(theirs), harness.Speedup(theirs/ours))
	}
	return nil
}
