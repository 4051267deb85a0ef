package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/nmf/nmf"
)

// The models of a set of matrices, whose results are not an [nmf.Model].
const (
	bilinearModel   = "bilinear"
	projectiveModel = "projective"
)

// modelFlags choose a structured model.
type modelFlags struct {
	Model         modelName `placeholder:"NAME" help:"local, gibbs, graph, locality or sparse-pca; for a set of pictures also bilinear or projective. Default: plain."`
	Smoothness    *float64  `placeholder:"X" help:"How alike neighbouring pixels (gibbs) or linked samples (graph, locality) must be."`
	Sparsity      *float64  `placeholder:"X" help:"How small the parts of gibbs or sparse-pca must be."`
	Orthogonality *float64  `placeholder:"X" help:"How far apart the parts of sparse-pca or projective must be."`
	Neighbors     *int      `placeholder:"N" help:"Link each sample to its N nearest, for graph and locality. Default: 5."`
	Links         string    `placeholder:"FILE" help:"Your own links instead: a symmetric matrix with a row for each sample."`
	RightRank     *int      `placeholder:"R" help:"The rows of bilinear's R, if they are to differ from --rank, the columns of L."`
}

// modelName is a structure, or else the name of a model of a set.
type modelName struct {
	kind nmf.StructureKind
	set  string
}

func (m *modelName) UnmarshalText(text []byte) error {
	if name := strings.ToLower(string(text)); name == bilinearModel || name == projectiveModel {
		m.set = name
	} else if err := m.kind.UnmarshalText(text); err != nil {
		return fmt.Errorf("%w, %s, %s", err, bilinearModel, projectiveModel)
	}
	return nil
}

func (f *modelFlags) apply(opts *nmf.Options, in *input) (err error) {
	var errs []error
	s := &opts.Structure
	s.Kind, s.Neighbors = f.Model.kind, positive("--neighbors", f.Neighbors, &errs)
	s.Smoothness, s.Sparsity = positive("--smoothness", f.Smoothness, &errs), positive("--sparsity", f.Sparsity, &errs)
	s.Orthogonality = positive("--orthogonality", f.Orthogonality, &errs)
	if positive("--right-rank", f.RightRank, &errs) > 0 && f.Model.set != bilinearModel {
		errs = append(errs, fmt.Errorf("%w: --right-rank is only for --model bilinear", nmf.ErrOption))
	}
	if s.Kind == nmf.Gibbs && in.imageShape != nil {
		s.Height, s.Width = in.imageShape[0], in.imageShape[1]
	}
	s.Links, err = in.companion("--links", f.Links, likeH)
	return errors.Join(append(errs, err)...)
}
