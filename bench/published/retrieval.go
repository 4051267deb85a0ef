package main

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"path/filepath"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/apps/retrieval"
	"github.com/nmf/nmf/bench/internal/harness"
	"github.com/nmf/nmf/internal/photo"
	"github.com/nmf/nmf/internal/top"
)

func init() {
	experiments["retrieval"] = experiment{"vector against two-dimensional NMF on photos, and the time to index them", photoRetrieval}
	experiments["faces"] = experiment{"vector against two-dimensional NMF in face recognition", faceRecognition}
}

// A gallery is a set of matrices in classes of one size, a class after another.
type gallery struct {
	set       []mat.Matrix
	classSize int

	// score rates points for all the matrices, of which the first of each class trained.
	score func(g gallery, points [][]float64, trained int) float64
}

// A reduction learns from one set, and returns the points of another.
type reduction func(train, all []mat.Matrix, rank int) ([][]float64, error)

func flatten[M mat.Matrix](set []M) (points [][]float64) {
	for _, a := range set {
		points = append(points, mat.DenseCopyOf(a).RawMatrix().Data)
	}
	return points
}

func byProjection(train, all []mat.Matrix, rank int) ([][]float64, error) {
	p, err := nmf.FitProjective(context.Background(), train, rank, nmf.Options{})
	if err == nil {
		p, err = p.Transform(context.Background(), all, nmf.Options{})
	}
	if err != nil {
		return nil, err
	}
	return flatten(p.H), nil
}

// byVectors returns ordinary NMF, with each matrix as one column.
func byVectors(opts nmf.Options) reduction {
	columns := func(set []mat.Matrix) mat.Matrix {
		points := flatten(set)
		return mat.NewDense(len(set), len(points[0]), slices.Concat(points...)).T()
	}
	return func(train, all []mat.Matrix, rank int) (points [][]float64, err error) {
		model, err := nmf.Fit(context.Background(), columns(train), rank, opts)
		if err == nil {
			model, err = model.Transform(context.Background(), columns(all), nmf.Options{})
		}
		if err != nil {
			return nil, err
		}
		for j := range all {
			points = append(points, mat.Col(nil, j, model.H))
		}
		return points, nil
	}
}

// nearest counts how many of the n points nearest to a query are of its class.
func (g gallery) nearest(points [][]float64, query, n int, eligible func(int) bool) (hits float64) {
	closeness := make([]float64, len(points))
	for k, point := range points {
		if k != query && eligible(k) {
			closeness[k] = 1 / floats.Distance(points[query], point, 2)
		}
	}
	for _, k := range top.Positive(closeness, n) {
		if k/g.classSize == query/g.classSize {
			hits++
		}
	}
	return hits
}

// precisionAt10 lets each picture search all the others.
func precisionAt10(g gallery, points [][]float64, _ int) (hits float64) {
	for query := range points {
		hits += g.nearest(points, query, 10, func(int) bool { return true })
	}
	return hits / float64(10*len(points))
}

// recognitionRate lets the pictures that did not train search those that did.
func recognitionRate(g gallery, points [][]float64, trained int) (hits float64) {
	isTrained := func(k int) bool { return k%g.classSize < trained }
	for query := range points {
		if !isTrained(query) {
			hits += g.nearest(points, query, 1, isTrained)
		}
	}
	return hits / float64(len(points)/g.classSize*(g.classSize-trained))
}

// A contest is one row of a table.
type contest struct {
	name                  string
	gallery               gallery
	trained               int // of each class
	vectorRank, planeRank int
}

func runContests(out io.Writer, title, varied string, contests []contest) error {
	table := harness.NewTable(out, title, varied, "Unreduced", "Textbook vector NMF", "Time", "Default vector NMF", "Time", "2-D NMF", "Time")
	for _, c := range contests {
		g := c.gallery
		var train []mat.Matrix
		for class := range slices.Chunk(g.set, g.classSize) {
			train = append(train, class[:c.trained]...)
		}
		cells := []any{c.name, fmt.Sprintf("%.3f", g.score(g, flatten(g.set), c.trained))}
		textbook := nmf.Options{Solver: nmf.MU, Init: nmf.InitRandom, MaxIter: 500}
		for i, reduce := range []reduction{byVectors(textbook), byVectors(nmf.Options{}), byProjection} {
			var points [][]float64
			seconds, err := harness.Time(func() (err error) {
				points, err = reduce(train, g.set, []int{c.vectorRank, c.vectorRank, c.planeRank}[i])
				return err
			})
			if err != nil {
				return err
			}
			cells = append(cells, fmt.Sprintf("%.3f", g.score(g, points, c.trained)), harness.Seconds(seconds))
		}
		table.Row(cells...)
	}
	return nil
}

// byRankAndSize varies the ranks of a contest, and then its training set.
func byRankAndSize(out io.Writer, measure string, usual contest, ranks [][2]int, sizes []int) error {
	var byRank, bySize []contest
	for _, r := range ranks {
		byRank = append(byRank, contest{fmt.Sprintf("%d, %d", r[0], r[1]), usual.gallery, usual.trained, r[0], r[1]})
	}
	for _, size := range sizes {
		bySize = append(bySize, contest{strconv.Itoa(size), usual.gallery, size, usual.vectorRank, usual.planeRank})
	}
	return errors.Join(runContests(out, measure+" by rank", "Ranks: vector, 2-D", byRank),
		runContests(out, measure+" by the size of the training set", "Images of each class", bySize))
}

func photoRetrieval(out io.Writer) error {
	const classSize = 50
	paths, err := imageFiles("photos")
	if err != nil {
		return err
	}
	seconds, err := harness.Time(func() error {
		_, failures := photo.Map(context.Background(), paths, 0, image.Image.Bounds)
		return errors.Join(failures...)
	})
	if err != nil {
		return err
	}
	table := harness.NewTable(out, fmt.Sprintf("%d photos, on all cores", len(paths)), "Method", "Precision at 10", "Time to index")
	table.Row("decoding alone", "", harness.Seconds(seconds))
	var index *retrieval.Index
	for _, method := range []retrieval.Method{retrieval.Photos, retrieval.Fused} {
		seconds, err := harness.Time(func() (err error) {
			if index, err = retrieval.NewIndex(method); err == nil {
				_, err = index.AddFolder(context.Background(), filepath.Dir(paths[0]), 0)
			}
			return err
		})
		if err != nil {
			return err
		}
		precision, err := searchPrecision(index, paths, classSize)
		if err != nil {
			return err
		}
		table.Row(method, fmt.Sprintf("%.3f", precision), harness.Seconds(seconds))
	}
	columns := func(lo, hi int) gallery {
		g := gallery{classSize: classSize, score: precisionAt10}
		for _, a := range index.Features() {
			g.set = append(g.set, mat.DenseCopyOf(a.(*mat.Dense).Slice(0, 16, lo, hi)))
		}
		return g
	}
	fused := contest{"fused", columns(0, 7), classSize, 20, 4}
	features := []contest{{"colour", columns(0, 3), classSize, 20, 4}, {"texture", columns(3, 7), classSize, 20, 4}, fused}
	return errors.Join(runContests(out, "Precision at 10 by feature", "Feature", features),
		byRankAndSize(out, "Precision at 10", fused, [][2]int{{10, 2}, {20, 4}, {30, 6}, {40, 8}}, []int{5, 10, 25}))
}

// searchPrecision is the precision at 10 of the library's own search.
func searchPrecision(index *retrieval.Index, paths []string, classSize int) (float64, error) {
	searcher, err := retrieval.NewSearcher(context.Background(), index, retrieval.Options{})
	if err != nil {
		return 0, err
	}
	answers, failures := searcher.SimilarFiles(context.Background(), paths, 11)
	if err := errors.Join(failures...); err != nil {
		return 0, err
	}
	hits := 0
	for query, matches := range answers {
		for _, match := range matches[1:] { // the first is the query
			if slices.Index(paths, match.Name)/classSize == query/classSize {
				hits++
			}
		}
	}
	return float64(hits) / float64(10*len(paths)), nil
}

func faceRecognition(out io.Writer) error {
	pixels, err := harness.Data("faces/orl.npy")()
	if err != nil {
		return err
	}
	g := gallery{classSize: 10, score: recognitionRate}
	for _, count := pixels.Dims(); len(g.set) < count; {
		g.set = append(g.set, mat.NewDense(112, 92, mat.Col(nil, len(g.set), pixels)))
	}
	return byRankAndSize(out, "Recognition rate", contest{"", g, 5, 40, 10}, [][2]int{{20, 5}, {40, 10}, {80, 20}}, []int{2, 3, 7})
}
