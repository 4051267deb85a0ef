package matfile_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/nmf/nmf/matfile"
	"github.com/nmf/nmf/matfile/npy"
)

// checkDecode wants one of the package's errors, or a matrix that agrees with
// its names. It returns the file if that is small enough to look at.
func checkDecode(t *testing.T, content, name string, opts matfile.Options) *matfile.File {
	f, err := matfile.Decode([]byte(content), name, opts)
	if err != nil {
		if !errors.Is(err, matfile.ErrFormat) && !errors.Is(err, matfile.ErrAmbiguous) && !errors.Is(err, matfile.ErrTooLarge) {
			t.Fatalf("error %q wraps no sentinel", err)
		}
		return nil
	}
	rows, cols := f.Matrix.Dims()
	if rows < 1 || cols < 1 || f.RowNames != nil && len(f.RowNames) != rows || f.ColNames != nil && len(f.ColNames) != cols {
		t.Fatalf("%d x %d entries with %d and %d names", rows, cols, len(f.RowNames), len(f.ColNames))
	}
	if float64(rows)*float64(cols) > 1e4 {
		return nil
	}
	var saved bytes.Buffer
	if err := npy.Write(&saved, f.Matrix); err != nil {
		t.Fatal(err)
	}
	back, err := matfile.Decode(saved.Bytes(), "v.npy", matfile.Options{})
	readCase{name: "saved as .npy", want: describe(&matfile.File{Matrix: f.Matrix})}.check(t, back, err)
	return f
}

func fuzzFormat(f *testing.F, name string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) { checkDecode(t, content, name, matfile.Options{}) })
}

func FuzzTable(f *testing.F) {
	for i, seed := range []string{
		namedCSV, bareCSV, "sep=;\nTitle;;\n;x;Total\n;mg;mg\na;1.234,5;2%\nb;NA;$3\nTotal;1;2\n\n* note\n", "# x y\n1 2\n3 4\n",
		"\"x\" \"y\"\r\n\"a\\\"\" 1 5\r\n\"b\n\" 3 4\r\n", ",0,1\n0,7,5\n1,3,4\n", "#1.2\n2\t2\nName\tDescription\t2001\ty\na\tna\t1\tTRUE\n", "\xff\xfe1\x00",
	} {
		f.Add(seed, uint8(0))
		f.Add(seed, uint8(17*i+1))
	}
	f.Fuzz(func(t *testing.T, content string, choices uint8) {
		checkDecode(t, content, "t.csv", matfile.Options{
			Header: matfile.Choice(choices % 3), Index: matfile.Choice(choices / 3 % 3),
			Decimal: []string{"", ".", ","}[choices/9%3], Separator: []string{"", ",", "tab", "space"}[choices/27%4],
		})
	})
}

// FuzzMatrixMarket also compares the two ways of parsing a line: a blank before
// each line feed keeps the quick one away.
func FuzzMatrixMarket(f *testing.F) {
	for _, seed := range []string{
		smallMarket, coordinates + "99 100 3\n99 100 12345678\n1 00000001 123456789\n1 1 -1e3\n",
		"%%MatrixMarket matrix coordinate pattern symmetric\n%\n2 2 1\n2 1\n", "%%MatrixMarket matrix array real skew-symmetric\n2 2\n1\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		quick := checkDecode(t, content, "v.mtx", matfile.Options{})
		slow := checkDecode(t, strings.ReplaceAll(content, "\n", " \n"), "v.mtx", matfile.Options{})
		if (quick == nil) != (slow == nil) || quick != nil && describe(quick) != describe(slow) {
			t.Fatalf("the two ways give %v and %v", quick, slow)
		}
	})
}

func FuzzNumPy(f *testing.F) {
	fuzzFormat(f, "v.npy", npyFile(">i2", "1, 2", false, "abcd"), npyFile("<f2", "2, 1, 2", true, "abcdefgh"), npyFile("<f8", "1L,", false, "abcdefgh"))
}

// FuzzSciPy varies the arrays of a sound archive, whose checksums a fuzzer could not keep.
func FuzzSciPy(f *testing.F) {
	f.Add(uint8(0), uint8(2), uint8(3), "\x00\x01\x02", "\x02\x00", "\x07\x08")
	f.Add(uint8(2), uint8(2), uint8(3), "\x01\x01", "\x00\x00", "\x07\x08")
	f.Fuzz(func(t *testing.T, format, rows, cols uint8, lines, index, data string) {
		content := sciPyFile([]string{"csr", "csc", "coo"}[format%3], string([]byte{0, 0, 0, rows, 0, 0, 0, cols}),
			"indptr", lines, "row", lines, "indices", index, "col", index, "data", data)
		checkDecode(t, content, "v.npz", matfile.Options{})
	})
}

func FuzzImage(f *testing.F) {
	fuzzFormat(f, "v.pgm", "P2 # c\n2 1 15\n0 15", "P5 1 1 65535\n\x01\x02", "P5 2 1 255\nab", "II*\x00\x08\x00\x00\x00\x00\x00")
}

// FuzzNames writes two names, which must read back as they are.
func FuzzNames(f *testing.F) {
	f.Add("New York", "=1+\"1\"\n")
	f.Add("7", "'#N/A")
	f.Fuzz(func(t *testing.T, a, b string) {
		names := []string{a, b}
		_, readErr := matfile.ReadNames(folderOf(t, "names.csv", a+b) + "/names.csv")
		if readErr != nil && !errors.Is(readErr, matfile.ErrFormat) {
			t.Fatal(readErr)
		}
		if strings.ContainsFunc(a+b, func(r rune) bool { return r > '~' || r == '\r' }) { // these are normalised
			return
		}
		file, _ := matfile.Decode([]byte("1.5,7\n3,2\n"), "t.csv", matfile.Options{})
		var text strings.Builder
		matfile.WriteTable(&text, file.Matrix, matfile.Names{Rows: names, Cols: []string{"x", "y"}}, ',')
		back, err := matfile.Decode([]byte(text.String()), "t.csv", matfile.Options{})
		if err != nil || !slices.Equal(back.RowNames, names) {
			t.Fatalf("%q reads back as %+v, with error %v", &text, back, err)
		}
	})
}
