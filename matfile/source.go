package matfile

import (
	"bytes"
	"encoding/binary"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/edsrzf/mmap-go"

	"github.com/nmf/nmf/internal/fault"
	"github.com/nmf/nmf/internal/memory"
	"github.com/nmf/nmf/matfile/internal/gunzip"
)

// load returns the bytes of a file, or of standard input for "-". They are a
// read-only mapping where that is possible, valid until release is called.
func load(path string) (content []byte, release func() error, err error) {
	f := os.Stdin
	if path != "-" {
		if f, err = os.Open(path); err != nil {
			return nil, nil, err
		}
		defer f.Close()
		if mapped, err := mmap.Map(f, mmap.RDONLY, 0); err == nil {
			return mapped, mapped.Unmap, nil
		}
	}
	content, err = readAll(f, 0)
	return content, func() error { return nil }, err
}

// readAll reads a stream of about the given size, unless it outgrows memory.
func readAll(r io.Reader, expected int64) ([]byte, error) {
	const step = 64 << 20
	all := bytes.NewBuffer(memory.Make[byte](int(min(expected, step*16)) + bytes.MinRead)[:0])
	for {
		if n, err := all.ReadFrom(io.LimitReader(r, step)); err != nil || n < step {
			return all.Bytes(), err
		}
		// A buffer that doubles holds three times its content while it is copied.
		if err := memory.Check(3*float64(all.Len()), "reading on after %s", memory.Size(float64(all.Len()))); err != nil {
			return nil, err
		}
	}
}

func isGzip(content []byte) bool { return len(content) >= 4 && string(content[:2]) == "\x1f\x8b" }

// stream returns a reader of the content, inflated if it is compressed, and the
// most bytes that it can give.
func stream(content []byte) (r io.Reader, maxBytes float64) {
	if isGzip(content) {
		return gunzip.NewReader(content), gunzip.MaxRatio * float64(len(content))
	}
	return bytes.NewReader(content), float64(len(content))
}

// inflate returns the content itself, unless it is compressed.
func inflate(content []byte) ([]byte, error) {
	if !isGzip(content) {
		return content, nil
	}
	r, maxBytes := stream(content)
	size := min(float64(binary.LittleEndian.Uint32(content[len(content)-4:])), maxBytes) // modulo 2^32, of the last member
	inflated, err := readAll(r, int64(min(size, memory.Limit()/4)))
	if err != nil {
		return nil, fault.Invalid("gzip: %w", err)
	}
	return inflated, nil
}

// extension returns a file's extension in lower case, and whether .gz follows it.
func extension(path string) (ext string, compressed bool) {
	path, compressed = strings.CutSuffix(strings.ToLower(path), ".gz")
	return filepath.Ext(path), compressed
}
