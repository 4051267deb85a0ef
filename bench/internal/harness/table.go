package harness

import (
	"fmt"
	"io"
	"strings"
)

// A Table prints Markdown rows as they come, so that a long run shows its progress.
type Table struct {
	out     io.Writer
	columns int
}

// NewTable prints a heading and the names of the columns. All but the first
// column are aligned right.
func NewTable(out io.Writer, title string, columns ...string) *Table {
	fmt.Fprintf(out, "\n### %s\n\n| %s |\n|---|%s\n", title, strings.Join(columns, " | "), strings.Repeat("--:|", len(columns)-1))
	return &Table{out, len(columns)}
}

// Row prints a row.
func (t *Table) Row(cells ...any) {
	for _, cell := range cells {
		fmt.Fprintf(t.out, "| %v ", cell)
	}
	fmt.Fprintln(t.out, "|")
}

// Summary prints a row in bold, with the label first and the figures last.
func (t *Table) Summary(label string, figures ...any) {
	cells := []any{"**" + label + "**"}
	for len(cells)+len(figures) < t.columns {
		cells = append(cells, "")
	}
	for _, figure := range figures {
		cells = append(cells, fmt.Sprintf("**%v**", figure))
	}
	t.Row(cells...)
}

// Seconds prints as a time with three significant digits.
type Seconds float64

func (s Seconds) String() string {
	switch {
	case s >= 100:
		return fmt.Sprintf("%.0f s", float64(s))
	case s >= 0.9995:
		return fmt.Sprintf("%.3g s", float64(s))
	case s >= 0.9995e-3:
		return fmt.Sprintf("%.3g ms", float64(s)*1e3)
	}
	return fmt.Sprintf("%.3g µs", float64(s)*1e6)
}

// Speedup prints as the peer's time over ours.
type Speedup float64

func (s Speedup) String() string { return fmt.Sprintf("%.1f×", float64(s)) }
