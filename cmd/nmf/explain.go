package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/nmf/nmf"
)

// flagPhrases gives, for a flag, the words by which the library's errors mean it.
var flagPhrases = map[string][]string{
	"loss":      {"beta is", "frobenius loss", "under loss", "undefined at zeros"},
	"solver":    {"option: solver", "with solver"},
	"restarts":  {"restarts is"},
	"precision": {"precision is", "32-bit"},
	"l1-w":      {"L1 penalty on W"},
	"l2-w":      {"L2 penalty on W"},
	"l1-h":      {"L1 penalty on H"},
	"l2-h":      {"L2 penalty on H"},
	"negatives": {"negative entries"},
	"missing":   {"taken as missing", "count as missing"},
	"weights":   {"Weights[", "of weights", "both weights"},
	"sigma":     {"Sigma[", "uncertainties"},
	"init":      {"and init"},
	"w0":        {"W0[", "starting W"},
	"h0":        {"H0[", "starting H"},
	"freeze":    {"FrozenW[", "frozen part of W"},
	"freeze-h":  {"FrozenH[", "frozen part of H"},
}

// withFlags ends an error with those of a subcommand's flags that bear on it.
func withFlags(err error, flags []*kong.Flag) error {
	var named []string
	text := err.Error()
	for _, f := range flags {
		meant := slices.ContainsFunc(flagPhrases[f.Name], func(phrase string) bool { return strings.Contains(text, phrase) })
		if meant && !strings.Contains(text, "--"+f.Name) {
			named = append(named, "--"+f.Name)
		}
	}
	if named == nil {
		return err
	}
	return fmt.Errorf("%w (see %s)", err, strings.Join(named, ", "))
}

// locate adds the names of the entry, if err is about one of V or of its weights.
func (in *input) locate(err error) error {
	entry, ok := errors.AsType[*nmf.EntryError](err)
	if !ok || !slices.Contains([]string{"V", "Weights", "Sigma"}, entry.Matrix) {
		return err
	}
	place := [2]string{nameOrNumber(in.features, entry.Row), nameOrNumber(in.samples, entry.Col)}
	if in.flags.Transpose {
		place[0], place[1] = place[1], place[0]
	}
	return fmt.Errorf("%w; among the file's values that is row %s, column %s", err, place[0], place[1])
}

// nameOrNumber counts from 1, as editors and spreadsheets do.
func nameOrNumber(names []string, i int) string {
	if i < len(names) {
		return fmt.Sprintf("%q", shortened(names[i]))
	}
	return fmt.Sprintf("number %d", i+1)
}
