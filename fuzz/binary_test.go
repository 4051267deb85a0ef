package fuzz

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/nmf/nmf/matfile"
)

const gzipMagic = "\x1f\x8b"

// FuzzBinary reads .npy, SciPy's .npz, PGM, gzip and .nmfs.
func FuzzBinary(f *testing.F) {
	rows, err := os.ReadFile("../testdata/rows-v1.nmfs")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(rows))
	for _, seed := range []string{
		array(">i2", "1, 2", "abcd"), array("<f2", "2, 1, 2", "abcdefgh"), array("<f8", "1L,", "abcdefgh"),
		"P2 # c\n2 1 15\n0 15", "P5 1 1 65535\n\x01\x02", "II*\x00\x08\x00\x00\x00\x00\x00",
		"csr|\x02|\x03|\x00\x01\x02|\x02\x00|\x07\x08", "coo|\x02|\x03|\x01\x01|\x00\x00|\x07\x08",
		compress(array("|u1", "300,", strings.Repeat("abcabd", 50))),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		switch parts := strings.Split(content, "|"); {
		case strings.HasPrefix(content, gzipMagic):
			checkInflating(t, content)
		case len(parts) == 6 && len(parts[0]) == 3:
			decode(t, sparseArchive(parts), "v.npz", matfile.Options{})
		default:
			decode(t, content, "v.npy", matfile.Options{})
			decode(t, content, "v.pgm", matfile.Options{})
			checkInflating(t, compress(array("|u1", fmt.Sprint(len(content), ","), content)))
		}
	})
}

// checkInflating compares with the standard library.
func checkInflating(t *testing.T, file string) {
	got := decode(t, file, "v.npy", matfile.Options{})
	r, err := gzip.NewReader(strings.NewReader(file))
	var content []byte
	if err == nil {
		content, err = io.ReadAll(r)
	}
	if err == gzip.ErrChecksum && got != "" {
		t.Fatalf("got %s despite a wrong checksum", got)
	}
	if err == nil && !bytes.HasPrefix(content, []byte(gzipMagic)) {
		if want := decode(t, string(content), "v.npy", matfile.Options{}); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
}

var compressor = gzip.NewWriter(nil)

func compress(content string) string {
	var file strings.Builder
	compressor.Reset(&file)
	io.WriteString(compressor, content)
	compressor.Close()
	return file.String()
}

func array(descr, shape, data string) string {
	return fmt.Sprintf("\x93NUMPY\x01\x00\x76\x00%-117s\n%s", "{'descr': '"+descr+"', 'fortran_order': False, 'shape': ("+shape+"), }", data)
}

// sparseArchive packs a format, two sizes, offsets, indices and values, with
// the checksums that a fuzzer could not keep.
func sparseArchive(parts []string) string {
	list := func(data string) string { return array("|i1", fmt.Sprint(len(data), ","), data) }
	var file strings.Builder
	z := zip.NewWriter(&file)
	for _, member := range [][2]string{
		{"format", array("|S3", "", parts[0])}, {"shape", list(parts[1] + parts[2])}, {"data", list(parts[5])},
		{"indptr", list(parts[3])}, {"row", list(parts[3])}, {"indices", list(parts[4])}, {"col", list(parts[4])},
	} {
		w, _ := z.CreateHeader(&zip.FileHeader{Name: member[0] + ".npy"})
		io.WriteString(w, member[1])
	}
	z.Close()
	return file.String()
}
