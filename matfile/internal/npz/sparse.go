package npz

import (
	"errors"
	"io"
	"math"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/fault"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matfile/npy"
	"github.com/nmf/nmf/matrix"
)

// IsSparse reports whether the archive is one of SciPy's sparse matrices.
func (z Archive) IsSparse() bool { return z["format"] != nil && z["shape"] != nil && z["data"] != nil }

// Sparse returns SciPy's matrix in the given precision, or its own if that is 0.
func (z Archive) Sparse(precision int) (mat.Matrix, error) {
	a, err := z.read("format")
	if err != nil {
		return nil, err
	}
	s := sparseArrays{format: strings.ReplaceAll(string(a.Data), "\x00", "")} // bytes or UTF-32
	names, known := map[string][2]string{"csr": {"indptr", "indices"}, "csc": {"indptr", "indices"}, "coo": {"row", "col"}}[s.format]
	if !known {
		return nil, fault.Invalid("the sparse format is %.20q, want csr, csc or coo: save the matrix after tocsr()", s.format)
	}
	var group errgroup.Group
	group.Go(func() (err error) { s.data, err = z.read("data"); return err })
	group.Go(func() (err error) { s.index, err = z.indices(names[1]); return err })
	group.Go(func() (err error) { s.shape, err = z.indices("shape"); return err })
	group.Go(func() (err error) {
		if s.format == "coo" {
			s.row, err = z.indices(names[0])
		} else if a, err = z.read(names[0]); err == nil {
			s.ptr, err = npy.Values[int](a)
		}
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if len(s.shape) != 2 || slices.Contains(s.shape, 0) {
		return nil, fault.Invalid("the sparse matrix has shape %v, want 2 dimensions, neither of them empty", s.shape)
	}
	if err := fault.CheckSparseSide(float64(slices.Max(s.shape)), float64(len(s.index))); err != nil {
		return nil, err
	}
	build := buildSparse[float64]
	if precision == 32 || precision == 0 && s.data.Precision() == 32 {
		build = buildSparse[float32]
	}
	m, err := build(s)
	if errors.Is(err, matrix.ErrInvalid) {
		return nil, fault.Invalid("%w", err)
	}
	return m, err
}

type sparseArrays struct {
	format            string
	shape, row, index []int32
	ptr               []int
	data              *npy.Array
}

func buildSparse[T kernels.Float](s sparseArrays) (mat.Matrix, error) {
	values, err := npy.Values[T](s.data)
	if err != nil {
		return nil, err
	}
	rows, cols := int(s.shape[0]), int(s.shape[1])
	switch s.format {
	case "csr":
		return matrix.NewCSR(rows, cols, s.ptr, s.index, values)
	case "csc":
		return matrix.NewCSC(rows, cols, s.ptr, s.index, values)
	}
	return matrix.NewCOO(rows, cols, s.row, s.index, values)
}

// indices reads an array of whole numbers that must fit in 32 bits.
func (z Archive) indices(name string) ([]int32, error) {
	a, err := z.read(name)
	if err != nil {
		return nil, err
	}
	if !strings.HasSuffix(a.Type, "i4") {
		wide, err := npy.Values[float64](a)
		if err != nil {
			return nil, err
		}
		for e, v := range wide {
			if v != math.Trunc(v) || v < 0 || v > matrix.MaxSparseSide {
				return nil, fault.Invalid("%s[%d] is %v, want a whole number from 0 to %d", name, e, v, matrix.MaxSparseSide)
			}
		}
	}
	return npy.Values[int32](a)
}

func sparseMembers[T kernels.Float](m mat.Matrix) ([]member, error) {
	s, err := matrix.AsSparse[T](m)
	if err != nil {
		return nil, err
	}
	rows, cols := s.Dims()
	lines, byColumns := s.Lines()
	format := "csr"
	if byColumns {
		format = "csc"
	}
	return []member{
		vector("indices", lines.Index), vector("indptr", lines.Ptr),
		{"format", func(w io.Writer) error { return npy.WriteText(w, format) }},
		vector("shape", []int{rows, cols}), vector("data", lines.Values),
	}, nil
}

func vector[T npy.Number](name string, values []T) member {
	return member{name, func(w io.Writer) error { return npy.WriteValues(w, []int{len(values)}, values) }}
}
