package matfile

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/internal/fault"
	"github.com/nmf/nmf/internal/images"
	"github.com/nmf/nmf/internal/memory"
	"github.com/nmf/nmf/internal/parallel"
	"github.com/nmf/nmf/kernels"
	"github.com/nmf/nmf/matrix"
)

func readFolder(dir string, opts Options) (*File, error) {
	if _, err := opts.forTable(); err != nil {
		return nil, err
	}
	pictures, others, err := images.List(dir)
	if err != nil {
		return nil, err
	}
	// Sorting puts x.mtx just before x.mtx.gz, which is then taken for its copy.
	matrices := slices.DeleteFunc(slices.Sorted(slices.Values(others)), func(name string) bool { return !isCalled(name, "matrix.mtx") })
	matrices = slices.CompactFunc(matrices, func(a, b string) bool { return a+".gz" == b || b+".gz" == a })
	switch {
	case len(matrices) == 1:
		return read10x(dir, matrices[0], others, opts)
	case len(matrices) > 1:
		return nil, inFile(dir, fault.Ambiguous("it holds the matrices %q: name one of them, or its own folder", matrices))
	case len(pictures) == 0:
		return nil, inFile(dir, fault.Invalid("the folder holds neither a matrix.mtx nor PNG, JPEG, PGM, TIFF or BMP images"))
	}
	f := &File{Format: "images", ColNames: pictures}
	if len(others) > 0 {
		f.note("files skipped because they are not PNG, JPEG, PGM, TIFF or BMP: %d, such as %q", len(others), others[0])
	}
	read := readImages[float64]
	if opts.Precision == 32 {
		read = readImages[float32]
	}
	if f.Matrix, err = read(f, dir); err == nil {
		err = f.markMissing(opts.MissingCode)
	}
	if err != nil {
		return nil, err
	}
	return f, nil
}

// isCalled reports whether a file's name ends in suffix, in any case, before any .gz.
func isCalled(name, suffix string) bool {
	return strings.HasSuffix(strings.TrimSuffix(strings.ToLower(name), ".gz"), suffix)
}

// read10x reads a matrix with the features and barcodes that share its prefix.
// Rows are named by the features' symbols.
func read10x(dir, name string, files []string, opts Options) (*File, error) {
	f, err := Read(filepath.Join(dir, name), opts)
	if err != nil {
		return nil, err
	}
	f.Format = "10x"
	prefix := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(name), ".gz"), "matrix.mtx")
	rows, cols := f.Matrix.Dims()
	for _, side := range []struct {
		names         *[]string
		count, column int
		what          string
		files         []string
	}{
		{&f.RowNames, rows, 1, "rows", []string{"features.tsv", "genes.tsv"}},
		{&f.ColNames, cols, 0, "columns", []string{"barcodes.tsv"}},
	} {
		i := slices.IndexFunc(files, func(file string) bool {
			rest, ok := strings.CutPrefix(strings.TrimSuffix(strings.ToLower(file), ".gz"), prefix)
			return ok && slices.Contains(side.files, rest)
		})
		if i < 0 {
			f.note("the %s have no names: there is no %s beside %s", side.what, side.files[0], name)
		} else if *side.names, err = f.namesFor(filepath.Join(dir, files[i]), side.column, side.count, side.what); err != nil {
			f.Close()
			return nil, err
		}
	}
	return f, nil
}

// readImages decodes the files named by f.ColNames, on all cores, into a column each.
func readImages[T kernels.Float](f *File, dir string) (mat.Matrix, error) {
	first, err := images.Read(filepath.Join(dir, f.ColNames[0]))
	if err != nil {
		return nil, err
	}
	size, n := first.Bounds().Size(), len(f.ColNames)
	f.ImageHeight, f.ImageWidth = size.Y, size.X
	pixels := size.X * size.Y
	if err := memory.Check(8*float64(pixels)*float64(n), "a folder of %d images of %d x %d pixels", n, size.X, size.Y); err != nil {
		return nil, inFile(dir, err)
	}
	values, whites, errs := memory.Make[T](pixels*n), make([]float64, n), make([]error, n)
	pool := parallel.NewPool(0)
	defer pool.Close()
	pool.Run(n, func(_, j int) {
		path := filepath.Join(dir, f.ColNames[j])
		picture, err := images.Read(path)
		if err != nil {
			errs[j] = err
		} else if found := picture.Bounds().Size(); found != size {
			errs[j] = inFile(path, fault.Invalid("the image is %d x %d pixels, want %d x %d like %s", found.X, found.Y, size.X, size.Y, f.ColNames[0]))
		} else {
			images.AppendGrey(values[j*pixels:j*pixels], picture)
			whites[j] = images.White(picture)
		}
	})
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	if white := slices.Max(whites); white != slices.Min(whites) {
		f.note("8-bit images scaled to the range of the 16-bit ones")
		for i := range values {
			values[i] *= T(white / whites[i/pixels])
		}
	}
	return matrix.ColMajor(pixels, n, values)
}
