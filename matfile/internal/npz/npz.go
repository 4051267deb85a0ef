// Package npz reads and writes NumPy's archives of arrays, and the sparse
// matrices that SciPy stores in them.
package npz

import (
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"
	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/fault"
	"github.com/nmf/nmf/internal/memory"
	"github.com/nmf/nmf/matfile/npy"
	"github.com/nmf/nmf/matrix"
)

// An Archive holds arrays by name.
type Archive map[string]*zip.File

// Open lists the arrays of a zip file.
func Open(z *zip.Reader) Archive {
	arrays := Archive{}
	for _, f := range z.File {
		if name, ok := strings.CutSuffix(f.Name, ".npy"); ok {
			arrays[name] = f
		}
	}
	return arrays
}

// Dense returns the array of the given name or, if that is empty, the only
// array that can be a matrix.
func (z Archive) Dense(name string) (a *npy.Array, chosen string, err error) {
	names := slices.Sorted(maps.Keys(z))
	if name == "" && len(names) == 1 {
		name = names[0]
	}
	if name != "" {
		a, err = z.read(name)
		return a, name, err
	}
	for _, name := range names {
		candidate, err := z.read(name)
		if err == nil && (len(candidate.Shape) < 2 || candidate.IsText()) {
			continue
		}
		if err != nil || a != nil {
			a = nil
			break
		}
		a, chosen = candidate, name
	}
	if a == nil {
		return nil, "", fault.Ambiguous("it holds the arrays %q: choose one with --array", names)
	}
	return a, chosen, nil
}

func (z Archive) read(name string) (*npy.Array, error) {
	f := z[name]
	if f == nil {
		return nil, fault.Invalid("it has no array %q, only %q", name, slices.Sorted(maps.Keys(z)))
	}
	if err := memory.Check(float64(f.UncompressedSize64), "array %q", name); err != nil {
		return nil, err
	}
	a, err := inflate(f)
	if err != nil {
		return nil, fault.Invalid("array %q: %s", name, strings.TrimPrefix(err.Error(), fault.ErrFormat.Error()+": "))
	}
	return a, nil
}

func inflate(f *zip.File) (*npy.Array, error) {
	r, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	content := memory.Make[byte](int(f.UncompressedSize64))
	if _, err := io.ReadFull(r, content); err != nil {
		return nil, err
	}
	if _, err := io.Copy(io.Discard, r); err != nil { // the checksum is tested at the end
		return nil, err
	}
	return npy.Parse(content)
}

// Write writes a dense matrix as numpy.savez would, and a sparse one as
// scipy.sparse.save_npz would.
func Write(w io.Writer, m mat.Matrix) error {
	members := []member{{"arr_0", func(w io.Writer) error { return npy.Write(w, m) }}}
	if matrix.IsSparse(m) {
		list := sparseMembers[float64]
		if matrix.IsFloat32(m) {
			list = sparseMembers[float32]
		}
		var err error
		if members, err = list(m); err != nil {
			return err
		}
	}
	z := zip.NewWriter(w)
	for _, member := range members {
		w, err := z.Create(member.name + ".npy")
		if err != nil {
			return err
		}
		if err := member.write(w); err != nil {
			return err
		}
	}
	return z.Close()
}

type member struct {
	name  string
	write func(io.Writer) error
}
