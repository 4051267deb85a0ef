package table

import (
	"math"
	"slices"

	"github.com/nmf/nmf/internal/fault"
)

// This file decides whether numbers in the first row or column are names. They
// are if the file says so, in the ways of pandas and R, or if they are years in
// a row or rise below a heading such as "time". If they only look like names,
// the user is asked. Otherwise they are data.

// labelHeading matches what people write above a column of names.
var labelHeading = pattern(`(?i:^(.*[_ .])?id|^(index|unnamed: 0|year|date|time|name|gene|sample|feature|term|country|wavelength))$|[a-z]I[dD]$`)

func (r *reader) numbersAreColumnNames(top *row, below []*row) (bool, error) {
	named := r.roles[r.first] == textColumn || r.Index == Yes
	corner := top.cell(r.first)
	noCorner := r.fits(top) && top.kind(r.first) == empty &&
		!slices.ContainsFunc(below, func(w *row) bool { return w.kind(r.first) == empty })
	var labels, next []float64
	quoted := below[0].hasBareNumber()
	for j := r.first; j < top.used && j < r.end; j++ {
		if j > r.first && r.roles[j] == valueColumn || j == r.first && !named && !noCorner && top.kind(j) != word {
			labels, next = append(labels, top.number(j)), append(next, below[0].number(j))
			quoted = quoted && top.cell(j).isQuotedByChoice()
		}
	}
	index := columnOf(below, r.first)
	fromZero := counts(labels) && labels[0] == 0
	switch {
	case len(labels) == 0 || !r.fits(top) && !r.isOneShort(top):
		return false, nil
	case quoted,
		noCorner && (named || fromZero || areYears(labels) || len(index) > 2 && counts(index) && math.Abs(index[0]) <= 1),
		fromZero && !slices.ContainsFunc(top.cells, hasPoint) && areFractions(next):
		return true, nil
	case named && len(labels) > 2 && areYears(labels) && stepsEvenly(labels) && !areYears(next):
		r.note("%s holds years, read as column names; if they are data, pass --header=no", r.place(top.line))
		return true, nil
	case noCorner, looksLikeLabels(labels, next, top.kind(r.first) == word),
		len(labels) > 3 && !slices.ContainsFunc(labels, isFraction) && slices.Min(labels) > 0 && areFractions(next),
		labelHeading().Match(corner.text):
		return false, fault.Ambiguous("%s (%.40q) could be column names or data: pass --header=yes or --header=no", r.place(top.line), top.text)
	}
	return false, nil
}

func (r *reader) numbersAreRowNames(data []*row, labels []float64) (bool, error) {
	quoted := data[0].hasBareNumber() && !slices.ContainsFunc(data, func(w *row) bool { return !w.cell(r.first).isQuotedByChoice() })
	heading := ""
	if r.names != nil {
		if heading = r.names[r.first]; heading == "" && (!r.headerIsShort || quoted || counts(labels)) {
			return true, nil
		}
	}
	after := slices.Index(r.roles[r.first+1:r.end], valueColumn)
	if after >= 0 && len(labels) > 2 && rises(labels) && labelHeading().MatchString(heading) {
		r.note("%s read as row names; if it is data, pass --index=no", r.column(r.first))
		return true, nil
	}
	if after < 0 || !r.headerIsShort && !quoted && !labelHeading().MatchString(heading) &&
		!looksLikeLabels(labels, columnOf(data, r.first+1+after), false) {
		return false, nil
	}
	return false, fault.Ambiguous("%s, from %q on %s, could be row names or data: pass --index=yes or --index=no",
		r.column(r.first), data[0].cell(r.first).text, r.place(data[0].line))
}

// looksLikeLabels reports whether a row or column is orderly in a way that data
// seldom is by chance, and that the next one is not. titled tells that it
// starts with a word.
func looksLikeLabels(line, next []float64, titled bool) bool {
	const countByChance, riseByChance = 4, 7 // the longest that are taken for chance
	switch n := len(line); {
	case areYears(line):
		return !areYears(next)
	case counts(line) && n > 2 && titled:
		return !counts(next)
	case counts(line) && (n > countByChance || n > 2 && line[0] == 0):
		return !stepsEvenly(next)
	case n > riseByChance && stepsEvenly(line):
		return !stepsEvenly(next)
	}
	return len(line) > riseByChance && rises(line) && !rises(next)
}

// everyStep reports whether there are steps between values, and all pass a test.
func everyStep(values []float64, test func(step float64) bool) bool {
	for i := 1; i < len(values); i++ {
		if !test(values[i] - values[i-1]) {
			return false
		}
	}
	return len(values) > 1
}

func counts(values []float64) bool {
	return everyStep(values, func(step float64) bool { return step == 1 }) && !isFraction(values[0])
}

func rises(values []float64) bool {
	return everyStep(values, func(step float64) bool { return step > 0 })
}

func stepsEvenly(values []float64) bool {
	return everyStep(values, func(step float64) bool { return math.Abs(step/(values[1]-values[0])-1) < 1e-6 })
}

func areYears(values []float64) bool {
	return (rises(values) || stepsEvenly(values)) &&
		!slices.ContainsFunc(values, func(v float64) bool { return isFraction(v) || v < 1900 || v > 2100 })
}

func isFraction(v float64) bool { return v != math.Trunc(v) }

// areFractions reports whether no value is a whole number.
func areFractions(values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return !isFraction(v) })
}

func hasPoint(c cell) bool { return slices.Contains(c.text, '.') }
