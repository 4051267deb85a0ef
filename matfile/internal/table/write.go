package table

import (
	"bufio"
	"io"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf/matfile/internal/number"
)

// Write writes a matrix, and names in quotes where they are not nil. Columns
// are numbered from 1 if only the rows have names, so that a reader can tell.
func Write(w io.Writer, m mat.Matrix, rowNames, colNames []string, separator byte) error {
	out := bufio.NewWriterSize(w, 1<<16) // keeps the first error for Flush
	rows, cols := m.Dims()
	var line []byte
	endLine := func() error {
		if len(line) > 0 {
			line = line[:len(line)-1]
		}
		_, err := out.Write(append(line, '\n'))
		line = line[:0]
		return err
	}
	if rowNames != nil {
		line = append(appendName(line, ""), separator)
	}
	if rowNames != nil || colNames != nil {
		for j := range cols {
			name := strconv.Itoa(j + 1)
			if colNames != nil {
				name = colNames[j]
			}
			line = append(appendName(line, name), separator)
		}
		endLine()
	}
	for i := range rows {
		if rowNames != nil {
			line = append(appendName(line, rowNames[i]), separator)
		}
		for j := range cols {
			line = append(number.Append(line, m.At(i, j)), separator)
		}
		if err := endLine(); err != nil {
			return err
		}
	}
	return out.Flush()
}

// appendName quotes a name, after an apostrophe if it could pass for a formula.
func appendName(line []byte, name string) []byte {
	if needsGuard(name) {
		name = "'" + name
	}
	return AppendQuoted(line, name)
}

// AppendQuoted appends text as one quoted cell.
func AppendQuoted(line []byte, text string) []byte {
	return append(append(append(line, '"'), strings.ReplaceAll(text, `"`, `""`)...), '"')
}
