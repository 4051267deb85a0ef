package matfile_test

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"github.com/nmf/nmf/matfile"
)

func checkFolder(t *testing.T, c readCase, files ...string) *matfile.File {
	t.Helper()
	f, err := matfile.Read(folderOf(t, files...), c.opts)
	c.check(t, f, err)
	return f
}

func Test10x(t *testing.T) {
	const features, barcodes = "E1\tCD4\tGene Expression\nE2\tCD4\tGene Expression\n", "AC-1\nGT-1\nTT-1\n"
	const want = "CD4|CD4 / AC-1|GT-1|TT-1 /" + smallValues
	checkFolder(t, readCase{name: "version 3", want: want},
		"matrix.mtx.gz", gzipped(smallMarket), "features.tsv.gz", gzipped(features), "barcodes.tsv.gz", gzipped(barcodes))
	checkFolder(t, readCase{name: "version 2, with a prefix, one level down", want: want},
		"hg19/GSM1_matrix.mtx", smallMarket, "hg19/GSM1_genes.tsv", features, "hg19/GSM1_barcodes.tsv", barcodes)
	checkFolder(t, readCase{name: "no names", want: " /  /" + smallValues, note: "no barcodes.tsv"}, "matrix.mtx", smallMarket)
	checkFolder(t, readCase{name: "too few names", err: matfile.ErrFormat, want: "1 names, want one for each of the 3 columns"},
		"matrix.mtx", smallMarket, "barcodes.tsv", "AC-1\n")
	checkFolder(t, readCase{name: "two matrices", err: matfile.ErrAmbiguous, want: "raw/matrix.mtx"},
		"raw/matrix.mtx", smallMarket, "filtered/matrix.mtx", smallMarket)
}

func encoded(encode func(io.Writer, image.Image) error, picture image.Image) string {
	var file bytes.Buffer
	encode(&file, picture)
	return file.String()
}

func TestImages(t *testing.T) {
	grey := func(levels ...uint8) image.Image {
		return &image.Gray{Pix: levels, Stride: 2, Rect: image.Rect(0, 0, 2, 1)}
	}
	colour := image.NewNRGBA(image.Rect(0, 0, 2, 1))
	colour.Set(0, 0, color.NRGBA{R: 255, A: 255}) // beside a transparent pixel
	f := checkFolder(t, readCase{name: "all formats", note: "labels.txt",
		want: " / 1.PNG|2.bmp|10.tif|a/3.jpeg|a/4.pgm|a/5.pgm / 76 1 3 128 0 7; 255 2 4 128 255 8"},
		"1.PNG", encoded(png.Encode, colour), "2.bmp", encoded(bmp.Encode, grey(1, 2)),
		"10.tif", encoded(func(w io.Writer, m image.Image) error { return tiff.Encode(w, m, nil) }, grey(3, 4)),
		"a/3.jpeg", encoded(func(w io.Writer, m image.Image) error { return jpeg.Encode(w, m, nil) }, grey(128, 128)),
		"a/4.pgm", "P2 # plain\n2 1 15\n0 15", "a/5.pgm", "P5 2 1 255\n\x07\x08", "labels.txt", "", "._1.png", "")
	if f != nil && (f.ImageHeight != 1 || f.ImageWidth != 2) {
		t.Errorf("images are %d x %d, want 1 x 2", f.ImageHeight, f.ImageWidth)
	}
	const dot = "P2 1 1 255 255"
	checkFolder(t, readCase{name: "two depths", want: " / a.pgm|b.pgm / 65535 258", note: "scaled"}, "a.pgm", dot, "b.pgm", "P5 1 1 65535\n\x01\x02")
	checkFolder(t, readCase{name: "two sizes", err: matfile.ErrFormat, want: "b.pgm: invalid file: the image is 2 x 1"}, "a.pgm", dot, "b.pgm", "P2 2 1 9 1 1")
	checkFolder(t, readCase{name: "damaged", err: matfile.ErrFormat, want: "b.png"}, "a.pgm", dot, "b.png", "\x89PNG")
	checkFolder(t, readCase{name: "no images", err: matfile.ErrFormat, want: "neither"}, "notes.txt", "")
	checkAll(t, "one.pgm", []readCase{{content: "P2 2 2 255 1 2 3 4", want: " /  / 1 2; 3 4"}})
}

func TestNamesFromSideFiles(t *testing.T) {
	for name, content := range map[string]string{
		"plain.txt": "New York\r\na, b\r\n", "heading.txt.gz": gzipped("site\nNew York\na, b"),
		"numbered.csv": "id,site\n1,New York\n2,\"a, b\"\n", "described.tsv": "\uFEFFNew York\tbig\na, b\tsmall\n",
	} {
		f, _ := matfile.Decode([]byte(smallMarket), "v.mtx", matfile.Options{})
		path := filepath.Join(folderOf(t, name, content), name)
		if err := f.NameRows(path); err != nil || !slices.Equal(f.RowNames, []string{"New York", "a, b"}) {
			t.Errorf("%s: names are %q, with error %v", name, f.RowNames, err)
		}
	}
}
