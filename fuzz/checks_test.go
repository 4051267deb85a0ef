package fuzz

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/matfile"
	"github.com/nmf/nmf/matfile/npy"
)

// failed reports whether there is an error, and wants it to be one of package matfile's.
func failed(t *testing.T, err error) bool {
	if err != nil && !errors.Is(err, matfile.ErrFormat) && !errors.Is(err, matfile.ErrAmbiguous) && !errors.Is(err, matfile.ErrTooLarge) {
		t.Fatalf("error %q wraps no sentinel", err)
	}
	return err != nil
}

// spell lists the entries of a matrix, if it is small.
func spell(m mat.Matrix) string {
	rows, cols := m.Dims()
	var text strings.Builder
	fmt.Fprint(&text, rows, " x ", cols, ":")
	for at := 0; rows <= 1e4/cols && at < rows*cols; at++ {
		fmt.Fprint(&text, " ", m.At(at/cols, at%cols)+0) // -0 + 0 is 0
	}
	return text.String()
}

// decode wants a refusal, for which it returns "", or a matrix that agrees with
// its names and survives saving, which it spells.
func decode(t *testing.T, content, name string, opts matfile.Options) string {
	f, err := matfile.Decode([]byte(content), name, opts)
	if failed(t, err) {
		return ""
	}
	rows, cols := f.Matrix.Dims()
	if rows < 1 || cols < 1 || f.RowNames != nil && len(f.RowNames) != rows || f.ColNames != nil && len(f.ColNames) != cols {
		t.Fatalf("%d x %d entries with %d and %d names", rows, cols, len(f.RowNames), len(f.ColNames))
	}
	entries := spell(f.Matrix)
	if rows <= 1e4/cols {
		var saved bytes.Buffer
		err := npy.Write(&saved, f.Matrix)
		back, readErr := matfile.Decode(saved.Bytes(), "v.npy", matfile.Options{})
		if err := errors.Join(err, readErr); err != nil || spell(back.Matrix) != entries {
			t.Fatalf("%s does not read back from .npy; the error is %v", entries, err)
		}
	}
	return entries
}

// tableOptions takes the choices from the digits of a number.
func tableOptions(choices uint8) matfile.Options {
	return matfile.Options{
		Header: matfile.Choice(choices % 3), Index: matfile.Choice(choices / 3 % 3),
		Decimal: []string{"", ".", ","}[choices/9%3], Separator: []string{"", ",", "tab", "space"}[choices/27%4],
	}
}
