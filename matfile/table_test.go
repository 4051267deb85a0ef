package matfile_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/nmf/nmf/matfile"
)

// describe spells a file as "row names / column names / row; row".
func describe(f *matfile.File) string {
	rows, cols := f.Matrix.Dims()
	lines := make([]string, rows)
	for i := range lines {
		for j := range cols {
			lines[i] += fmt.Sprint(" ", f.Matrix.At(i, j))
		}
	}
	return fmt.Sprintf("%s / %s /%s", strings.Join(f.RowNames, "|"), strings.Join(f.ColNames, "|"), strings.Join(lines, ";"))
}

// A readCase wants a description and perhaps a note, or an error with some text.
type readCase struct {
	name, content string
	opts          matfile.Options
	want, note    string
	err           error
}

func (c readCase) check(t *testing.T, f *matfile.File, err error) {
	t.Helper()
	switch {
	case c.err != nil && err == nil:
		t.Errorf("%s: got %s, want an error with %q", c.name, describe(f), c.want)
	case c.err != nil:
		if !errors.Is(err, c.err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: error is %q, want %q with %q", c.name, err, c.err, c.want)
		}
	case err != nil:
		t.Errorf("%s: %v", c.name, err)
	case describe(f) != c.want || !strings.Contains(strings.Join(f.Notes, "\n"), c.note):
		t.Errorf("%s:\n got %s %q\nwant %s %q", c.name, describe(f), f.Notes, c.want, c.note)
	}
}

func checkAll(t *testing.T, file string, cases []readCase) {
	t.Helper()
	for _, c := range cases {
		f, err := matfile.Decode([]byte(c.content), file, c.opts)
		c.check(t, f, err)
	}
}

const (
	namedCSV = "site,iron,zinc,lead\nOslo,1.5,20,3\nNew York,4,0,6.25\nLima,7,8.5,1200\n"
	bareCSV  = "1.5,20,3\n4,0,6.25\n7,8.5,1200\n"
	values   = " 1.5 20 3; 4 0 6.25; 7 8.5 1200"
	named    = "Oslo|New York|Lima / iron|zinc|lead /" + values
	bare     = " /  /" + values
)

func replacing(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }

func between(before, after string) func(string) string {
	return func(text string) string { return before + text + after }
}

func inUTF16(order unicode.Endianness) func(string) string {
	return func(text string) string {
		text, _ = unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
		return text
	}
}

// TestWaysOfSavingATable crosses each layout with each dialect and encoding.
func TestWaysOfSavingATable(t *testing.T) {
	same := replacing()
	layouts := map[string]func(string) string{
		"plain":                same,
		"no last line feed":    strings.TrimSpace,
		"blank lines":          replacing("\n", "\n\n"),
		"empty rows":           replacing("\n", "\n,,\n"),
		"trailing separator":   replacing("\n", ",\n"),
		"empty first column":   func(s string) string { return "," + strings.ReplaceAll(s, "\n", "\n,") },
		"padded cells":         replacing(",", " , "),
		"quoted cells":         func(s string) string { return `"` + replacing(",", `","`, "\n", "\"\n\"")(s[:len(s)-1]) + `"` },
		"title":                between("Metals in soil 2024\n", ""),
		"padded title":         between("Metals in soil,,,\n,,,\n", ""),
		"export details":       between("Exported,2024-03-01\nSamples,3\n\n", ""),
		"comments":             between("# metals, in mg\n# 3 x 3\n", "# end\n"),
		"footnote":             between("", "Source: survey of 2024\n"),
		"padded footnotes":     between("", "* dry weight,,,\nNote: Lima was sampled twice,,,\n"),
		"footnote after blank": between("", "\nSurvey\nRows,3\n"),
		"row count":            between("", "(3 rows)\n"),
		"end of file mark":     between("", "\x1a"),
	}
	dialects := map[string]func(string) string{
		"commas": same, "tabs": replacing(",", "\t"), "semicolons": replacing(",", ";"), "bars": replacing(",", "|"),
		"decimal commas": replacing(",", ";", ".", ","), "tabs and decimal commas": replacing(",", "\t", ".", ","),
	}
	encodings := map[string]func(string) string{
		"UTF-8": same, "BOM": between("\uFEFF", ""), "CRLF": replacing("\n", "\r\n"), "CR": replacing("\n", "\r"),
		"UTF-16LE": inUTF16(unicode.LittleEndian), "UTF-16BE": inUTF16(unicode.BigEndian), "gzip": gzipped,
	}
	var cases []readCase
	for text, want := range map[string]string{namedCSV: named, bareCSV: bare} {
		for layout, lay := range layouts {
			for dialect, spell := range dialects {
				for encoding, encode := range encodings {
					if encoding == "UTF-8" || dialect == "tabs" && !testing.Short() {
						cases = append(cases, readCase{name: layout + ", " + dialect + ", " + encoding, content: encode(spell(lay(text))), want: want})
					}
				}
			}
		}
	}
	checkAll(t, "TABLE.CSV", cases)
}

func TestTableLayouts(t *testing.T) {
	const ab = "a|b / x|y / 1 5; 3 4"
	checkAll(t, "t.txt", []readCase{
		{name: "header one short", content: "\"x\" \"y\"\n\"a\" 1 5\n\"b\" 3 4\n", want: ab},
		{name: "aligned columns", content: "     x   y\na    1   5\nb    3   4\n", want: ab},
		{name: "Excel's hint", content: "sep=;\n;x;y\na;1;5\nb;3;4\n", want: ab},
		{name: "Markdown", content: "| | x | y |\n|---|--:|--:|\n| a | 1 | 5 |\n| b | 3 | 4 |\n", want: ab},
		{name: "GCT", content: "#1.2\n2\t2\nName\tDescription\tx\ty\na\tsome gene\t1\t5\nb\tother gene\t3\t4\n", want: ab, note: `column 2 ("Description") skipped`},
		{name: "padded GCT", content: "#1.2\t\t\t\n2\t2\t\t\nName\tDescription\tx\ty\na\tna\t1\t5\nb\tna\t3\t4\n", want: ab},
		{name: "units", content: "site,x,y\n,mg,mg\na,1,5\nb,3,4\n", want: ab, note: "line 2 skipped"},
		{name: "groups above the header", content: ",metals,\nsite,x,y\na,1,5\nb,3,4\n", want: ab},
		{name: "column of remarks", content: "site,x,remark,y\na,1,wet,5\nb,3,,4\n", want: ab, note: "remark"},
		{name: "empty column", content: "site,x,,y\na,1,,5\nb,3,,4\n", want: ab, note: "column 3 skipped"},
		{name: "row numbers and names", content: ",site,x,y\n0,a,1,5\n1,b,3,4\n", want: ab},
		{name: "names last", content: "x,y,site\n1,5,a\n3,4,b\n", want: ab},
		{name: "totals", content: ",x,y,Total\na,1,5,6\nb,3,4,7\nTotal,4,9,13\n\nSource: us\n", want: ab, note: `row "Total" skipped`},
		{name: "total after a blank", content: ",x,y\na,1,5\nb,3,4\n\nTOTAL,4,9\n", want: ab},
		{name: "total that is no sum", content: ",x\na,1\nb,3\nTotal,9\n", want: "a|b|Total / x / 1; 3; 9", note: "read as data"},
		{name: "total first", content: ",x\nTotal,4\na,1\nb,3\n", want: "Total|a|b / x / 4; 1; 3", note: "read as data"},
		{name: "mean", content: ",x\na,1\nb,3\nMean,2\n", want: "a|b|Mean / x / 1; 3; 2", note: "read as data"},
		{name: "last row missing", content: ",x,y\na,1,5\nNew York,,\n", want: "a|New York / x|y / 1 5; NaN NaN", note: "no values"},
		{name: "only row names", content: "a,1,5\nb,3,4\n", want: "a|b /  / 1 5; 3 4"},
		{name: "only column names", content: "x,y\n1,5\n3,4\n", want: " / x|y / 1 5; 3 4"},
		{name: "NumPy's header", content: "# x,y\n1,5\n3,4\n", want: " / x|y / 1 5; 3 4"},
		{name: "one column", content: "x\n1.5\n3\n", want: " / x / 1.5; 3"},
		{name: "one row", content: "1,5,2", want: " /  / 1 5 2"},
		{name: "dates", content: "day,2024-01,2024-02\n01/02/2024,1,5\n02.02.2024,3,4\n", want: "01/02/2024|02.02.2024 / 2024-01|2024-02 / 1 5; 3 4"},
		{name: "awkward names", content: ",\"x \"\"1\"\"\",\"y\n2\"\nNA,1,5\n#b,3,4\n5\" nail,0,0\n", want: "NA|#b|5\" nail / x \"1\"|y\n2 / 1 5; 3 4; 0 0"},
		{name: "Windows-1252", content: ";x;y\nZ\xfcrich;1,5;5\nb;3;4\n", want: "Z\uFFFDrich|b / x|y / 1.5 5; 3 4", note: "save the file as UTF-8"},
		{name: "short row", content: "x,y,z\n1,5,2\n3,4\n2,2,2\n", err: matfile.ErrFormat, want: "line 3 has 2 cells, want 3"},
		{name: "long row", content: "x,y\n1,5\n2,2\n3,4,5\n", err: matfile.ErrFormat, want: "line 4 has 3 cells, want 2"},
		{name: "cut short", content: namedCSV + "Rome,1", err: matfile.ErrFormat, want: "line 5 has 2 cells"},
		{name: "cut short after a blank line", content: replacing("\n", "\n\n")(namedCSV) + "Rome,1", err: matfile.ErrFormat, want: "line 9 has 2 cells"},
		{name: "two tables", content: namedCSV + "\n" + namedCSV, err: matfile.ErrFormat, want: "line 6"},
		{name: "empty", err: matfile.ErrFormat, want: "empty"},
		{name: "only text", content: "a,b\nc,d\n", err: matfile.ErrFormat, want: "no table of numbers"},
	})
}

func TestTableNumbers(t *testing.T) {
	checkAll(t, "t.csv", []readCase{
		{name: "thousands", content: "\"1,234.5\",2\n3,\"1,000,000\"\n", want: " /  / 1234.5 2; 3 1e+06"},
		{name: "German thousands", content: "1.234,5;2\n3;1.000\n", want: " /  / 1234.5 2; 3 1000"},
		{name: "French thousands", content: "1 234,5;2\n3;1\u202f000\n", want: " /  / 1234.5 2; 3 1000"},
		{name: "thousands between tabs", content: "1 234\t2 000\n3 500\t1 000\n", want: " /  / 1234 2000; 3500 1000"},
		{name: "Swiss thousands", content: "1'234.5;2\n3;4\n", want: " /  / 1234.5 2; 3 4"},
		{name: "quoted decimal commas", content: "\"1,5\",2\n3,\"0,25\"\n", want: " /  / 1.5 2; 3 0.25", note: "decimal mark is a comma"},
		{name: "spaces and decimal commas", content: "1,5 2,5\n3,25 4,5\n", want: " /  / 1.5 2.5; 3.25 4.5"},
		{name: "percent", content: "x,y\n12.5%,7 %\n100%,0%\n", want: " / x|y / 0.125 0.07; 1 0"},
		{name: "money", content: "x,y\n\"$1,200.50\",$3\n4 €,£0.5\n", want: " / x|y / 1200.5 3; 4 0.5"},
		{name: "exponents", content: "1E+03,+.5\n2.,1e-2\n", want: " /  / 1000 0.5; 2 0.01"},
		{name: "truth", content: "x,y\nTRUE,false\nFalse,True\n", want: " / x|y / 1 0; 0 1"},
		{name: "missing", content: "1,2,3,7,5\nNA,n/a,NaN,#N/A,\nnull,None,.,?,..\n", opts: matfile.Options{Header: matfile.No},
			want: " /  / 1 2 3 7 5; NaN NaN NaN NaN NaN; NaN NaN NaN NaN NaN"},
		{name: "missing number", content: "1,-999\n-999.0,4\n", opts: matfile.Options{MissingCode: "-999"}, want: " /  / 1 NaN; NaN 4"},
		{name: "missing text", content: "x,y\n1,ND\n3,ND\n", opts: matfile.Options{MissingCode: "ND"}, want: " / x|y / 1 NaN; 3 NaN"},
		{name: "float32", content: "0.1,2", opts: matfile.Options{Precision: 32}, want: " /  / 0.10000000149011612 2"},
		{name: "dash", content: "x,y\n1,2\n3,-\n4,4\n", err: matfile.ErrFormat, want: `line 3, column 2 ("y"): found "-", want a number; if it means missing, pass --missing-code`},
		{name: "below a limit", content: "x,y\n1,<0.1\n3,<0.2\n", err: matfile.ErrFormat, want: `found "<0.1"`},
		{name: "both marks", content: "1,5;2\n3.25;4\n", err: matfile.ErrFormat, want: "--decimal"},
		{name: "point in doubt", content: "1.234;2\n3;4\n", err: matfile.ErrAmbiguous, want: "could be 1.234 or 1234: pass --decimal"},
		{name: "comma in doubt", content: "1,234\t2\n3\t4\n", err: matfile.ErrAmbiguous, want: "--decimal"},
		{name: "doubt settled", content: "1.234;2\n3;4\n", opts: matfile.Options{Decimal: ","}, want: " /  / 1234 2; 3 4"},
		{name: "separator given", content: "1:5\n3:4\n", opts: matfile.Options{Separator: ":"}, want: " /  / 1 5; 3 4"},
	})
}

func TestNumbersAsNames(t *testing.T) {
	const spectra, ids = "a,400,410,420,430,440,450,460,470\nb,5,3,4,1,1,8,2,2\nc,5,3,4,1,1,8,2,2\n", "id,x\n70,1\n31,5\n52,3\n"
	checkAll(t, "t.csv", []readCase{
		{name: "pandas", content: ",0,1\n0,7,5\n1,3,4\n", want: "0|1 / 0|1 / 7 5; 3 4"},
		{name: "R", content: "\"\",\"10\",\"20\"\n\"5\",7,5\n\"9\",3,4\n", want: "5|9 / 10|20 / 7 5; 3 4"},
		{name: "years", content: "country,2019,2020,2021\nPeru,7,5,1\nChad,3,4,1\n", want: "Peru|Chad / 2019|2020|2021 / 7 5 1; 3 4 1", note: "years"},
		{name: "time", content: "time,x\n0,7\n0.5,3\n1,4\n", want: "0|0.5|1 / x / 7; 3; 4", note: "--index=no"},
		{name: "even steps", content: spectra, err: matfile.ErrAmbiguous, want: "--header=yes or --header=no"},
		{name: "identifiers", content: ids, err: matfile.ErrAmbiguous, want: "--index=yes or --index=no"},
		{name: "index", content: ids, opts: matfile.Options{Index: matfile.Yes}, want: "70|31|52 / x / 1; 5; 3"},
		{name: "no index", content: ids, opts: matfile.Options{Index: matfile.No}, want: " / id|x / 70 1; 31 5; 52 3"},
		{name: "header", content: "7,9\n1,5\n", opts: matfile.Options{Header: matfile.Yes}, want: " / 7|9 / 1 5"},
		{name: "no header", content: ",9\n1,5\n", opts: matfile.Options{Header: matfile.No}, want: " /  / NaN 9; 1 5"},
	})
}

func TestLongTableReportsItsFirstError(t *testing.T) {
	rows := strings.Repeat("1.5,20,3\n", 6000)
	checkAll(t, "t.csv", []readCase{{content: rows + "1,x,3\n" + rows + "1,y,3\n", err: matfile.ErrFormat, want: `line 6001, column 2: found "x"`}})
}
