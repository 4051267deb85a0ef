package table

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/nmf/nmf/internal/fault"
)

func (r *edgeReader) named(heading *regexp.Regexp) int {
	return slices.IndexFunc(r.names, heading.MatchString)
}

// findEdgeColumns finds the nodes, the weights and the types of the edges.
func (r *edgeReader) findEdgeColumns(data []*row) error {
	var used []int // columns that are neither empty nor row numbers
	for j := range r.roles {
		if r.names != nil && r.names[j] != "" || r.names == nil && slices.ContainsFunc(data, func(w *row) bool { return w.kind(j) != empty }) {
			used = append(used, j)
		}
	}
	if len(used) < 2 {
		return fault.Invalid("it has one column, want two nodes on each line (see --separator and --header)")
	}
	if r.source, r.target = r.named(sourceHeading()), r.named(targetHeading()); r.source < 0 || r.target < 0 {
		if r.names != nil && len(used) > 2 && (strings.EqualFold(r.names[used[0]], "id") || weightHeading().MatchString(r.names[used[0]])) {
			used = append(used[1:], used[0])
		}
		r.source, r.target = used[0], used[1]
	}
	r.numbered = holdsNumbers(data, r.source)
	others := slices.DeleteFunc(used, func(j int) bool { return j == r.source || j == r.target })
	r.kind = -1
	for _, j := range others {
		if len(data) > 0 && directionIn(data[0].cell(j).text) != Auto {
			r.kind, r.edges.Directed = j, Auto
		}
	}
	if err := r.findWeights(data, others); err != nil {
		return err
	}
	if r.weight >= 0 {
		r.roles[r.weight] = valueColumn
		r.note("weights taken from %s", r.column(r.weight))
	}
	for _, j := range others {
		if j != r.weight && j != r.kind {
			r.note("%s skipped", r.column(j))
		}
	}
	r.end = max(r.source, r.target, r.weight, r.kind) + 1
	return nil
}

// findWeights picks the column of weights among the others.
func (r *edgeReader) findWeights(data []*row, others []int) error {
	first := func(test func(j int) bool) bool {
		i := slices.IndexFunc(others, test)
		if i >= 0 {
			r.weight = others[i]
		}
		return i >= 0
	}
	inBraces := func(j int) bool { return len(data) > 0 && bytes.HasPrefix(data[0].cell(j).text, []byte("{")) }
	isWanted := func(j int) bool {
		return r.weightName == strconv.Itoa(j+1) || r.names != nil && strings.EqualFold(r.names[j], r.weightName)
	}
	r.weight = -1
	switch {
	case r.weightName == NoWeight || first(inBraces):
	case r.weightName != "":
		if !first(isWanted) {
			return fault.Invalid("it has no column %q besides the nodes; its headings are %.40q", r.weightName, r.names)
		}
	case r.names == nil:
		first(func(j int) bool { return holdsNumbers(data, j) })
	case first(func(j int) bool { return strings.EqualFold(r.names[j], "weight") }):
	case first(func(j int) bool { return weightHeading().MatchString(r.names[j]) }):
	default:
		others = slices.DeleteFunc(slices.Clone(others), func(j int) bool { return otherHeading().MatchString(r.names[j]) || !holdsNumbers(data, j) })
		if first(func(int) bool { return true }) && len(others) > 1 {
			return fault.Ambiguous("%s or %s could hold the weights: name one with --weight, or pass --weight=%s", r.column(others[0]), r.column(others[1]), NoWeight)
		}
	}
	return nil
}
