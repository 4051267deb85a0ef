// Package mtx reads and writes the Matrix Market exchange format.
package mtx

import (
	"bufio"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/nmf/nmf/internal/fault"
	"github.com/nmf/nmf/internal/memory"
	"github.com/nmf/nmf/matrix"
)

// Banner is the first word of a file, in lower case.
const Banner = "%%matrixmarket"

// maxHeaderLine is far above the 1024 bytes that the format allows.
const maxHeaderLine = 32 << 10

type header struct {
	coordinate bool    // entries have indices; else all are listed, by columns
	pattern    bool    // entries have no value, and stand for 1
	mirror     float64 // entry (j, i) is this times entry (i, j); 0 if no symmetry
	rows, cols int
	entries    int
	lines      int  // taken by the header
	streamed   bool // the entries will not be held in memory
}

// read reads up to the first entry, in a text of at most maxBytes.
func (h *header) read(r *bufio.Reader, maxBytes float64) error {
	for sawBanner := false; ; {
		line, err := r.ReadSlice('\n')
		if err == bufio.ErrBufferFull {
			return fault.Invalid("line %d is longer than %d bytes", h.lines+1, maxHeaderLine)
		}
		if err != nil && (err != io.EOF || len(line) == 0) {
			return fault.Invalid("the Matrix Market header ends before the line of sizes: %w", err)
		}
		h.lines++
		switch words := strings.Fields(strings.ToLower(string(line))); {
		case len(words) == 0:
		case !sawBanner:
			if err := h.parseBanner(words); err != nil {
				return err
			}
			sawBanner = true
		case words[0][0] != '%':
			return h.parseSizes(words, maxBytes)
		}
	}
}

func (h *header) parseBanner(words []string) error {
	allowed := [][]string{{Banner, Banner[1:]}, {"matrix"}, {"coordinate", "array"},
		{"real", "integer", "pattern", "double", "unsigned-integer"},
		{"general", "symmetric", "skew-symmetric", "hermitian"}}
	words = append(words, make([]string, len(allowed))...)
	for i, choices := range allowed {
		if !slices.Contains(choices, words[i]) {
			return fault.Invalid("line %d: word %d of the Matrix Market banner is %.40q, want %s", h.lines, i+1, words[i], strings.Join(choices, " or "))
		}
	}
	h.coordinate, h.pattern = words[2] == "coordinate", words[3] == "pattern"
	h.mirror = map[string]float64{"symmetric": 1, "hermitian": 1, "skew-symmetric": -1}[words[4]]
	if h.pattern && !h.coordinate {
		return fault.Invalid("line %d: an array cannot be a pattern", h.lines)
	}
	return nil
}

func (h *header) parseSizes(words []string, maxBytes float64) error {
	want, wanted := 2, "the numbers of rows and columns"
	if h.coordinate {
		want, wanted = 3, "the numbers of rows, columns and entries"
	}
	var sizes []float64
	for _, word := range words {
		if n, err := strconv.ParseUint(word, 10, 64); err == nil {
			sizes = append(sizes, float64(n))
		}
	}
	if len(words) != want || len(sizes) != want {
		return fault.Invalid("line %d is %.60q, want %s", h.lines, strings.Join(words, " "), wanted)
	}
	rows, cols := sizes[0], sizes[1]
	if min(rows, cols) < 1 || max(rows, cols) > matrix.MaxSparseSide {
		return fault.Invalid("line %d: the size is %.0f x %.0f, want sides from 1 to %d", h.lines, rows, cols, matrix.MaxSparseSide)
	}
	if h.mirror != 0 && rows != cols {
		return fault.Invalid("line %d: the size is %.0f x %.0f, but a symmetric matrix is square", h.lines, rows, cols)
	}
	entries, shortest, bytes := rows*cols, len("0\n"), 8*rows*cols
	if h.coordinate {
		entries, shortest = sizes[2], len("1 1\n")
		bytes = 16*entries*(1+h.mirror*h.mirror) + 16*max(rows, cols)
	} else if h.mirror != 0 {
		entries = rows * (rows + h.mirror) / 2 // a skew matrix omits its diagonal
	}
	if entries*float64(shortest) > maxBytes {
		return fault.Invalid("line %d announces %.0f entries, but the file has room for at most %.0f", h.lines, entries, maxBytes/float64(shortest))
	}
	h.rows, h.cols, h.entries = int(rows), int(cols), int(entries)
	if h.streamed {
		bytes = 12 * rows
	}
	if err := memory.Check(bytes, "a %d x %d matrix with %.0f entries", h.rows, h.cols, entries); err != nil {
		return err
	}
	return fault.CheckSparseSide(max(rows, cols), entries)
}
