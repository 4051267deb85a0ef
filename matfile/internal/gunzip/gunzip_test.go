package gunzip

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"testing"
)

func compress(content []byte, level int) []byte {
	var file bytes.Buffer
	w, _ := gzip.NewWriterLevel(&file, level)
	w.Name = "matrix.mtx"
	w.Write(content)
	w.Close()
	return file.Bytes()
}

// samples have short, long, far and overlapping matches, and codes of all lengths.
func samples(size int) map[string][]byte {
	random := rand.New(rand.NewPCG(1, 2))
	var counts, noise, skewed []byte
	for len(counts) < size {
		counts = fmt.Appendf(counts, "%d %d %d\n", random.IntN(5000), len(counts)/900, 1+random.IntN(3))
	}
	for range size {
		noise, skewed = append(noise, byte(random.Int())), append(skewed, byte(4*random.ExpFloat64()))
	}
	return map[string][]byte{
		"empty": nil, "word": []byte("word word"), "counts": counts, "noise": noise, "skewed": skewed,
		"zeros": make([]byte, size), "far": bytes.Repeat(noise[:min(size, windowBytes-1)], 6),
	}
}

func TestReadsWhatWasCompressed(t *testing.T) {
	size := 3 * batchBytes
	if testing.Short() {
		size = 5000
	}
	for name, content := range samples(size) {
		for _, level := range []int{gzip.NoCompression, gzip.HuffmanOnly, gzip.BestSpeed, gzip.DefaultCompression} {
			member := compress(content, level)
			got, err := io.ReadAll(NewReader(slices.Concat(member, member)))
			if err != nil || !bytes.Equal(got, slices.Concat(content, content)) {
				t.Errorf("%s at level %d: got %d bytes and error %v, want the %d bytes twice", name, level, len(got), err, len(content))
			}
		}
	}
}

func TestFileCutShortIsAnError(t *testing.T) {
	for _, level := range []int{gzip.NoCompression, gzip.DefaultCompression} {
		file := compress(samples(200)["counts"], level)
		for n := 1; n < len(file); n++ {
			if _, err := io.ReadAll(NewReader(file[:n])); err != io.ErrUnexpectedEOF {
				t.Fatalf("level %d, %d of %d bytes: error is %v", level, n, len(file), err)
			}
		}
	}
}
