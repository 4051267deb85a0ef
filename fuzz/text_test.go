package fuzz

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/apps/coherency"
	"github.com/nmf/nmf/matfile"
)

// FuzzTable reads a text as a table, as rotor speeds and as a list of names.
func FuzzTable(f *testing.F) {
	for i, seed := range []string{
		"site,iron,zinc\nOslo,1.5,20\nNew York,4,0\n", "1.5,20,3\n4,0,6.25\n", "t,30,31\n0,1,1\n0.5,1.5,0.5\n", "# x y\n1 2\n3 4\n",
		"sep=;\nTitle;;\n;x;Total\n;mg;mg\na;1.234,5;2%\nb;NA;$3\nTotal;1;2\n\n* note\n", "\xff\xfe1\x00", "=1+\"1\"\n|'#N/A",
		"\"x\" \"y\"\r\n\"a\\\"\" 1 5\r\n\"b\n\" 3 4\r\n", ",0,1\n0,7,5\n1,3,4\n", "#1.2\n2\t2\nName\tDescription\t2001\ty\na\tna\t1\tTRUE\n",
	} {
		f.Add(seed, uint8(0))
		f.Add(seed, uint8(17*i+1))
	}
	namesFile := filepath.Join(f.TempDir(), "names.csv")
	f.Fuzz(func(t *testing.T, content string, choices uint8) {
		decode(t, content, "t.csv", tableOptions(choices))
		if r, err := coherency.Decode([]byte(content), "t.csv", tableOptions(choices)); !failed(t, err) && len(r.Names) != r.Speeds.RawMatrix().Cols {
			t.Fatalf("%d names for %s", len(r.Names), spell(r.Speeds))
		}
		if choices == 0 {
			if err := os.WriteFile(namesFile, []byte(content), 0o666); err != nil {
				t.Fatal(err)
			}
			_, err := matfile.ReadNames(namesFile)
			failed(t, err)
		}
		if a, b, found := strings.Cut(content, "|"); found {
			checkNamesReadBack(t, a, b)
		}
	})
}

func checkNamesReadBack(t *testing.T, names ...string) {
	both := names[0] + names[1]
	if strings.TrimSpace(both) == "" || strings.ContainsFunc(both, func(r rune) bool { return r > '~' || r == '\r' }) {
		return // a blank column is skipped, and these characters are normalised
	}
	var opts matfile.Options
	if strings.Contains(both, "\n") {
		opts.Separator = "," // the lines of such a name can outvote those of a small table
	}
	var text strings.Builder
	matfile.WriteTable(&text, mat.NewDense(2, 2, []float64{1.5, 7, 3, 2}), matfile.Names{Rows: names, Cols: []string{"x", "y"}}, ',')
	if back, err := matfile.Decode([]byte(text.String()), "t.csv", opts); err != nil || !slices.Equal(back.RowNames, names) {
		t.Fatalf("%q reads back as %+v, with error %v", &text, back, err)
	}
}

const coordinates = "%%MatrixMarket matrix coordinate real general\n"

var decimal = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)

// FuzzMatrixMarket compares the two ways of parsing a line, as a blank before each
// line feed keeps the quick one away. It compares a lone number with strconv.
func FuzzMatrixMarket(f *testing.F) {
	for _, seed := range []string{
		coordinates + "99 100 3\n99 100 12345678\n1 00000001 123456789\n1 1 -1e3\n",
		"%%MatrixMarket matrix coordinate pattern symmetric\n%\n2 2 1\n2 1\n", "%%MatrixMarket matrix array real skew-symmetric\n2 2\n1\n",
		"4.9e-324", "9007199254740993", "900719925474099.25", "-0.000000000000000000001234567890123456789",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		if want, err := strconv.ParseFloat(content, 64); err == nil && decimal.MatchString(content) {
			if got := decode(t, coordinates+"1 1 1\n1 1 "+content+"\n", "v.mtx", matfile.Options{}); got != spell(mat.NewDense(1, 1, []float64{want})) {
				t.Fatalf("got %q, want %v", got, want)
			}
		}
		quick := decode(t, content, "v.mtx", matfile.Options{})
		if slow := decode(t, strings.ReplaceAll(content, "\n", " \n"), "v.mtx", matfile.Options{}); quick != slow && !strings.HasPrefix(content, gzipMagic) {
			t.Fatalf("the two ways give %q and %q", quick, slow)
		}
	})
}

// FuzzGraph reads lists of edges and GML.
func FuzzGraph(f *testing.F) {
	for i, seed := range []string{
		"a b 2\nb c 1.5\n", "Links;;\n\nFrom;To;Weight\na;b;2\nb;c;1,5\n\nnote\n", "a b {'weight': 2}\nb c {}\n", "% sym\n1\t2\n2\t3\n",
		"Source,Target,Type,Id\n#a,\"b\",Directed,0\nc,,Directed,1\n", ",a,b,c\na,0,2,0\nb,2,0,1\nc,0,1,0\n",
		"graph [ directed 1 # c\nedge [ source 1 target 2 value 2 ] node [ id 1 label \"&amp;\" g [ x 1 ] ] node [ id 2 ] ]",
	} {
		f.Add(seed, uint8(0), "")
		f.Add(seed, uint8(37*i+1), "3")
	}
	f.Fuzz(func(t *testing.T, content string, choices uint8, weight string) {
		opts := matfile.GraphOptions{Options: tableOptions(choices), Directed: matfile.Choice(choices / 108), Weight: weight}
		g, err := matfile.DecodeGraph([]byte(content), "network", opts)
		if failed(t, err) {
			return
		}
		if rows, cols := g.Weights.Dims(); rows != cols || rows != len(g.Names) {
			t.Fatalf("%d x %d weights for %d names", rows, cols, len(g.Names))
		}
		g.Weights.DoNonZero(func(i, j int, w float64) {
			if back := g.Weights.At(j, i); !(w >= 0) || opts.Directed == matfile.No && math.Abs(w-back) > 1e-12*w {
				t.Fatalf("the weight from %d to %d is %v, and back %v", i, j, w, back)
			}
		})
	})
}
