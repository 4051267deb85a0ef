package report

import (
	"fmt"
	"strconv"

	"github.com/nmf/nmf"
)

// Count spells a number of things, such as "1 row" or "2,225 rows".
func Count[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return grouped(n) + " " + noun
}

func grouped[N int | int64](n N) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}

// Percent spells a share, with two digits even if it is tiny.
func Percent(share float64) string {
	if share > 0 && share < 0.00995 {
		return fmt.Sprintf("%#.2g%%", 100*share)
	}
	return fmt.Sprintf("%.1f%%", 100*share)
}

// Ending says why a fit stopped, and when.
func Ending(r *nmf.Report) string {
	after := Count(r.Iterations, "iteration")
	switch r.Stop {
	case nmf.StopTolerance:
		return "Converged after " + after
	case nmf.StopExact:
		return "Fitted exactly after " + after
	case nmf.StopDirect:
		return "Found without iterating"
	case nmf.StopCancelled:
		return "Interrupted after " + after
	}
	return "Stopped at the limit of " + after
}

// FeatureName returns the name of a row of W, or else its number from 0.
func FeatureName(m *nmf.Model, i int) string { return nameOr(m.Features, "row ", i) }

func nameOr(names []string, kind string, i int) string {
	if names == nil || names[i] == "" {
		return kind + strconv.Itoa(i)
	}
	return names[i]
}

// ComponentName labels a component in tables, on the page and on the terminal.
func ComponentName(k int) string { return "C" + strconv.Itoa(k) }

// ComponentNames labels all the components.
func ComponentNames(rank int) []string {
	names := make([]string, rank)
	for k := range names {
		names[k] = ComponentName(k)
	}
	return names
}
