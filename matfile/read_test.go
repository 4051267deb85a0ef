package matfile_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/nmf/nmf/matfile"
	"github.com/nmf/nmf/matrix"
)

func gzipped(content string) string {
	var file bytes.Buffer
	w, _ := gzip.NewWriterLevel(&file, gzip.BestSpeed)
	w.Write([]byte(content))
	w.Close()
	return file.String()
}

// zipped returns an archive of the given names and contents, in turn.
func zipped(members ...string) string {
	var file bytes.Buffer
	z := zip.NewWriter(&file)
	for member := range slices.Chunk(members, 2) {
		w, _ := z.Create(member[0])
		w.Write([]byte(member[1]))
	}
	z.Close()
	return file.String()
}

// folderOf writes files with the given names and contents, in turn.
func folderOf(t *testing.T, files ...string) string {
	dir := t.TempDir()
	for file := range slices.Chunk(files, 2) {
		path := filepath.Join(dir, file[0])
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(file[1]), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func npyFile(descr, shape string, fortran bool, data string) string {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }", descr, map[bool]string{false: "False", true: "True"}[fortran], shape)
	return fmt.Sprintf("\x93NUMPY\x01\x00\x76\x00%-117s\n%s", header, data)
}

func TestNumPy(t *testing.T) {
	const pair = " /  / 1 2"
	small := npyFile("|u1", "1, 2", false, "\x01\x02")
	checkAll(t, "v.npy", []readCase{
		{name: "bool", content: npyFile("|b1", "1, 2", false, "\x01\x00"), want: " /  / 1 0"},
		{name: "int8", content: npyFile("|i1", "2,", false, "\xff\x02"), want: " /  / -1; 2"},
		{name: "uint16", content: npyFile("<u2", "1, 2", false, "\xff\xff\x00\x01"), want: " /  / 65535 256"},
		{name: "big-endian", content: npyFile(">i4", "1L, 2L", false, "\x00\x00\x00\x01\x00\x00\x00\x02"), want: pair},
		{name: "float16", content: npyFile("<f2", "1, 2", false, "\x00\x3c\x00\x40"), want: pair},
		{name: "float32", content: npyFile("<f4", "1, 2", false, "\x00\x00\x80\x3f\x00\x00\x00\x40"), want: pair},
		{name: "Fortran", content: npyFile("|u1", "2, 3", true, "\x01\x02\x03\x04\x05\x06"), want: " /  / 1 3 5; 2 4 6"},
		{name: "stack", content: npyFile("|u1", "2, 1, 3", false, "\x01\x02\x03\x04\x05\x06"), want: " /  / 1 4; 2 5; 3 6"},
		{name: "Fortran stack", content: npyFile("|u1", "2, 2, 2", true, "\x01\x02\x03\x04\x05\x06\x07\x08"), want: " /  / 1 2; 5 6; 3 4; 7 8"},
		{name: "gzip", content: gzipped(small), want: pair},
		{name: "missing", content: small, opts: matfile.Options{MissingCode: "2"}, want: " /  / 1 NaN"},
		{name: "archive", content: zipped("v.npy", small, "labels.npy", npyFile("|u1", "1,", false, "a")), want: pair, note: `array "v"`},
		{name: "two arrays", content: zipped("a.npy", small, "b.npy", small), err: matfile.ErrAmbiguous, want: "--array"},
		{name: "array chosen", content: zipped("a.npy", "", "b.npy", small), opts: matfile.Options{Array: "b"}, want: pair},
		{name: "no such array", content: zipped("a.npy", small), opts: matfile.Options{Array: "b"}, err: matfile.ErrFormat, want: `only ["a"]`},
		{name: "objects", content: npyFile("|O", "1,", false, ""), err: matfile.ErrFormat, want: "Python objects"},
		{name: "complex", content: npyFile("<c8", "1,", false, "12345678"), err: matfile.ErrFormat, want: "<c8"},
		{name: "no entries", content: npyFile("<f8", "0, 3", false, ""), err: matfile.ErrFormat, want: "[0 3]"},
		{name: "text", content: "1,2\n3,4\n", err: matfile.ErrFormat, want: "as in a .npy file"},
	})
}

func sciPyFile(format, shape string, members ...string) string {
	all := []string{"format.npy", npyFile("|S3", "", false, format), "shape.npy", npyFile(">u4", "2,", false, shape)}
	for member := range slices.Chunk(members, 2) {
		all = append(all, member[0]+".npy", npyFile("|i1", fmt.Sprint(len(member[1]), ","), false, member[1]))
	}
	return zipped(all...)
}

func TestSciPy(t *testing.T) {
	const shape, want = "\x00\x00\x00\x02\x00\x00\x00\x03", " /  / 0 0 7; 8 0 0"
	checkAll(t, "v.npz", []readCase{
		{name: "csr", content: sciPyFile("csr", shape, "indptr", "\x00\x01\x02", "indices", "\x02\x00", "data", "\x07\x08"), want: want},
		{name: "csc", content: sciPyFile("csc", shape, "indptr", "\x00\x01\x01\x02", "indices", "\x01\x00", "data", "\x08\x07"), want: want},
		{name: "coo", content: sciPyFile("coo", shape, "row", "\x01\x00\x01", "col", "\x00\x02\x00", "data", "\x03\x07\x05"), want: want},
		{name: "outside", content: sciPyFile("coo", shape, "row", "\x00", "col", "\x03", "data", "\x01"), err: matfile.ErrFormat, want: "outside 2 x 3"},
		{name: "bad offsets", content: sciPyFile("csr", shape, "indptr", "\x00\x05\x01", "indices", "\x00", "data", "\x01"), err: matfile.ErrFormat, want: "offsets"},
		{name: "diagonals", content: sciPyFile("dia", shape, "data", ""), err: matfile.ErrFormat, want: "tocsr()"},
	})
}

const (
	coordinates = "%%MatrixMarket matrix coordinate real general\n"
	smallMarket = coordinates + "2 3 2\n1 3 7\n2 1 0.5\n"
	smallValues = " 0 0 7; 0.5 0 0"
)

func TestMatrixMarket(t *testing.T) {
	const want, banner = " /  /" + smallValues, "%%MatrixMarket matrix "
	checkAll(t, "counts", []readCase{
		{name: "plain", content: smallMarket, want: want},
		{name: "float32", content: smallMarket, opts: matfile.Options{Precision: 32}, want: want},
		{name: "gzip in two members", content: gzipped(smallMarket[:55]) + gzipped(smallMarket[55:]), want: want},
		{name: "untidy", content: "\uFEFF" + strings.ToUpper(coordinates) + "% c\r\n\r\n 2\t3 3\r\n2  1 .25\r\n%\n\n 1 3 7e0 \r\n2 1 +.25", want: want},
		{name: "pattern", content: banner + "coordinate pattern symmetric\n2 2 2\n1 1\n2 1\n", want: " /  / 1 1; 1 0"},
		{name: "skew", content: banner + "coordinate integer skew-symmetric\n2 2 1\n2 1 123456789\n", want: " /  / 0 -1.23456789e+08; 1.23456789e+08 0"},
		{name: "array", content: banner + "array real general\n2 2\n1\n2\nnan\n4\n", want: " /  / 1 NaN; 2 4"},
		{name: "symmetric array", content: banner + "array real symmetric\n2 2\n1\n2\n3\n", want: " /  / 1 2; 2 3"},
		{name: "zero is missing", content: smallMarket, opts: matfile.Options{MissingCode: "0"}, want: " /  / NaN NaN 7; 0.5 NaN NaN"},
		{name: "complex", content: banner + "coordinate complex general\n", err: matfile.ErrFormat, want: `"complex"`},
		{name: "from zero", content: coordinates + "2 3 1\n0 1 7\n", err: matfile.ErrFormat, want: "line 3 is \"0 1 7\", want a row from 1 to 2"},
		{name: "no value", content: coordinates + "2 3 1\n1 1 \n", err: matfile.ErrFormat, want: "line 3"},
		{name: "too few", content: coordinates + "2 3 2\n1 1 7\n", err: matfile.ErrFormat, want: "announces 2 entries, but the file ends after 1"},
		{name: "too many", content: smallMarket + "1 1 1\n", err: matfile.ErrFormat, want: "holds more"},
		{name: "gzip cut short", content: gzipped(smallMarket)[:len(gzipped(smallMarket))-3], err: matfile.ErrFormat, want: "unexpected EOF"},
	})
}

func TestMatrixMarketOfManyBlocks(t *testing.T) {
	const n = 30000
	text := fmt.Appendf([]byte(coordinates), "%d 120 %d\n", n, n)
	for i := range n {
		text = fmt.Appendln(text, i+1, i%120+1, float64(i)/4)
	}
	f, err := matfile.Decode([]byte(gzipped(string(text))), "v.mtx.gz", matfile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for i := range n {
		if got := f.Matrix.At(i, i%120); got != float64(i)/4 {
			t.Fatalf("row %d has %v", i, got)
		}
	}
	broken := replacing("\n20000 ", "\nx ", "\n29000 ", "\ny ")(string(text))
	checkAll(t, "v.mtx", []readCase{{content: broken, err: matfile.ErrFormat, want: "line 20002 "}})
}

// TestClaimsAreRefusedUnread also checks that little is allocated on the way.
func TestClaimsAreRefusedUnread(t *testing.T) {
	var bomb bytes.Buffer
	z := zip.NewWriter(&bomb)
	w, _ := z.CreateRaw(&zip.FileHeader{Name: "v.npy", Method: zip.Deflate, CompressedSize64: 1e6, UncompressedSize64: 1e9})
	w.Write(make([]byte, 1e6))
	z.Close()
	cases := []readCase{
		{name: "v.npy", content: npyFile("<f8", "100000, 100000", false, "1"), want: "80000000000 bytes, but 1 follow"},
		{name: "v.npy", content: npyFile("<f8", "99999999999999999999,", false, ""), want: "no file can hold"},
		{name: "v.mtx", content: coordinates + "9 9 4000000000\n", want: "4000000000 entries, but the file has room for at most"},
		{name: "v.mtx", content: coordinates + "1 40000000 1\n1 1 1\n", want: "a side of 40000000 is announced for 1 entries"},
		{name: "v.mtx", content: coordinates + strings.Repeat("%", 1e5), want: "line 2 is longer than"},
		{name: "v.npz", content: sciPyFile("coo", "\x7f\x00\x00\x00\x00\x00\x00\x01", "row", "", "col", "", "data", ""), want: "a side of 2130706432"},
		{name: "v.npz", content: bomb.String(), want: "1 MB inflate to 1 GB"},
		{name: "v.npz", content: zipped("v.npy", "abc")[:40], want: "cut short"},
		{name: "v.pgm", content: "P5 60000 60000 255\n", want: "60000 x 60000 pixels, in a file of 19 bytes"},
		{name: "v.pgm", content: "P5 20000 20000 255\n" + strings.Repeat(" ", 1e5), want: "the limit is 268435456"},
		{name: "v.h5", content: "\x89HDF\r\n\x1a\n\x00", want: "an HDF5 file"},
	}
	for _, c := range cases {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		f, err := matfile.Decode([]byte(c.content), c.name, c.opts)
		runtime.ReadMemStats(&after)
		c.err = matfile.ErrFormat
		if c.check(t, f, err); after.TotalAlloc-before.TotalAlloc > 5e6 {
			t.Errorf("%d bytes were allocated before %q", after.TotalAlloc-before.TotalAlloc, err)
		}
	}
}

func TestGzipBombIsRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("inflates 256 MB")
	}
	bomb := strings.Repeat(gzipped(strings.Repeat("0", 4e6)), 1000)
	checkAll(t, "v.csv.gz", []readCase{{content: bomb, err: matfile.ErrFormat, want: "inflate to 256 MB"}})
}

func TestMatrixBeyondMemoryIsRefused(t *testing.T) {
	checkAll(t, "v.mtx", []readCase{{content: coordinates + "10000000 10000000 1\n1 1 1\n", opts: matfile.Options{MissingCode: "0"},
		err: matfile.ErrTooLarge, want: "10000000 x 10000000 matrix needs 800 TB"}})
}

func TestNumPyInWorkingPrecisionIsMapped(t *testing.T) {
	const size = 4 * 500 * 1000
	path := filepath.Join(folderOf(t, "v.npy", npyFile("<f4", "500, 1000", false, strings.Repeat("\x00\x00\x80\x3f", size/4))), "v.npy")
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f, err := matfile.Read(path, matfile.Options{})
	runtime.ReadMemStats(&after)
	if err != nil {
		t.Fatal(err)
	}
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > size/10 || !matrix.IsFloat32(f.Matrix) || f.Matrix.At(499, 999) != 1 {
		t.Errorf("%d bytes allocated for a %T that ends in %v", allocated, f.Matrix, f.Matrix.At(499, 999))
	}
	if err := errors.Join(f.Close(), f.Close()); err != nil {
		t.Error(err)
	}
}

func TestNumPyIsWidenedInChunks(t *testing.T) {
	const n = 300_000
	f, err := matfile.Decode([]byte(npyFile(">u2", "100000, 3", false, strings.Repeat("\x00\x01\x00\x02\x01\x00", n/3))), "v.npy", matfile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for p := range n {
		if got := f.Matrix.At(p/3, p%3); got != []float64{1, 2, 256}[p%3] {
			t.Fatalf("entry %d is %v", p, got)
		}
	}
}

func TestStandardInput(t *testing.T) {
	in, err := os.Open(filepath.Join(folderOf(t, "in", gzipped(namedCSV)), "in"))
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	defer func(old *os.File) { os.Stdin = old }(os.Stdin)
	os.Stdin = in
	f, err := matfile.Read("-", matfile.Options{})
	readCase{want: named}.check(t, f, err)
}

func TestBadPathsAndOptions(t *testing.T) {
	f, err := matfile.Read(filepath.Join(t.TempDir(), "absent.csv"), matfile.Options{})
	readCase{err: fs.ErrNotExist, want: "absent.csv"}.check(t, f, err)
	for _, opts := range []matfile.Options{{Precision: 16}, {Header: 3}, {Separator: "ab"}, {Decimal: ";"}} {
		if _, err := matfile.Decode([]byte(bareCSV), "t.csv", opts); err == nil {
			t.Errorf("%+v is accepted", opts)
		}
	}
}
