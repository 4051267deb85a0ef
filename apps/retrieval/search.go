package retrieval

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/pass"
	"github.com/nmf/nmf/internal/photo"
	"github.com/nmf/nmf/internal/top"
)

// Options control a [Searcher]. The zero value has the defaults.
type Options struct {
	// Rank is the number of rows that projection leaves: by default 4 for [Fused]
	// and 10 for [Faces]. The method [Photos] has no projection.
	Rank int

	// Threads defaults to all cores.
	Threads int
}

// A Searcher ranks the pictures that an index had when it was made. Goroutines
// may share it.
type Searcher struct {
	fusion     *fusion
	projection *nmf.Projective // nil if there is none
	entries    []entry
	points     [][]float64
	threads    int
}

// A Match is a picture of the collection, and its distance from the query.
type Match struct {
	Name, Label string
	Distance    float64
}

// NewSearcher scales the features of an index and fits their projection.
func NewSearcher(ctx context.Context, x *Index, opts Options) (*Searcher, error) {
	l := layouts[x.method]
	switch {
	case x.Len() == 0:
		return nil, fmt.Errorf("%w: the collection has no pictures", nmf.ErrShape)
	case opts.Rank != 0 && l.rank == 0:
		return nil, fmt.Errorf("%w: the method %v takes no rank", nmf.ErrOption, x.method)
	}
	s := &Searcher{fusion: newFusion(l, x.entries), entries: slices.Clone(x.entries), threads: opts.Threads}
	set := s.fusion.applyAll(x.entries)
	if l.rank > 0 {
		p, err := nmf.FitProjective(ctx, set, cmp.Or(opts.Rank, l.rank), nmf.Options{Threads: opts.Threads})
		if err != nil {
			return nil, err
		}
		s.projection = &nmf.Projective{W: p.W}
		for k, h := range p.H {
			set[k] = h
		}
	}
	for _, a := range set {
		s.points = append(s.points, flat(a.(*mat.Dense)))
	}
	return s, nil
}

// flat returns the entries of a matrix that is not a view.
func flat(a *mat.Dense) []float64 {
	raw := a.RawMatrix()
	return raw.Data[:raw.Rows*raw.Cols]
}

// Similar returns the n pictures that are nearest to the given one, nearest
// first. To recognize a face, take the label of the first.
func (s *Searcher) Similar(picture image.Image, n int) ([]Match, error) {
	if err := checkPicture(picture); err != nil {
		return nil, err
	}
	return s.nearest(s.fusion.describe(picture), n)
}

// SimilarFiles is [Searcher.Similar] for files, which it reads as
// [Index.AddFolder] does. For each it returns the matches or an error.
func (s *Searcher) SimilarFiles(ctx context.Context, paths []string, n int) ([][]Match, []error) {
	type answer struct {
		matches []Match
		err     error
	}
	answers, failures := photo.Map(ctx, paths, s.threads, func(picture image.Image) answer {
		matches, err := s.Similar(picture, n)
		return answer{matches, err}
	})
	matches := make([][]Match, len(paths))
	for i, a := range answers {
		matches[i], failures[i] = a.matches, cmp.Or(failures[i], a.err)
	}
	return matches, failures
}

func (s *Searcher) nearest(features []float32, n int) ([]Match, error) {
	if n < 1 {
		return nil, fmt.Errorf("%w: %d matches are asked for, want at least 1", nmf.ErrOption, n)
	}
	query := s.fusion.apply(features)
	if s.projection != nil {
		p, err := s.projection.Transform(context.Background(), []mat.Matrix{query}, nmf.Options{Threads: 1})
		if err != nil {
			return nil, err
		}
		query = p.H[0]
	}
	set, point := pass.Fastest[float64](), flat(query)
	distance := func(k int) float64 { return math.Sqrt(set.SquaredDistance(point, s.points[k])) }
	closeness := make([]float64, len(s.points))
	for k := range closeness {
		closeness[k] = 1 / distance(k)
	}
	var matches []Match
	for _, k := range top.Positive(closeness, n) {
		matches = append(matches, Match{s.entries[k].name, s.entries[k].label, distance(k)})
	}
	return matches, nil
}
