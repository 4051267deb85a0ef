package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/apps/sources"
	"github.com/nmf/nmf/internal/pick"
	"github.com/nmf/nmf/matfile"
	"github.com/nmf/nmf/matrix"
	"github.com/nmf/nmf/prepare"
)

// speciesFlags describe measurements whose sources are sought.
type speciesFlags struct {
	DetectionLimits string   `placeholder:"FILE" help:"Build the uncertainties from a table with each species' detection limit and error fraction."`
	ErrorFraction   *float64 `placeholder:"X" help:"For the species that have none in that table, such as 0.1."`
	Weak            []string `placeholder:"NAME,..." help:"Species whose uncertainties are tripled."`
	Total           string   `placeholder:"NAME" help:"The species that is the total mass. It is weak, and gives the contributions their units."`
}

// weigh settles the uncertainties of a prepared input, and returns the row of the total.
func (f *speciesFlags) weigh(opts *nmf.Options, in *input) (total int, err error) {
	switch {
	case f.DetectionLimits != "" && cmp.Or(opts.Sigma, opts.Weights) != nil:
		return 0, fmt.Errorf("%w: --detection-limits is given with --sigma or --weights, want one", nmf.ErrOption)
	case f.DetectionLimits == "" && f.ErrorFraction != nil:
		return 0, fmt.Errorf("%w: --error-fraction needs --detection-limits", nmf.ErrOption)
	case (f.DetectionLimits != "" || opts.Sigma != nil) && in.recipe != nil && in.recipe.Scale != prepare.None:
		return 0, fmt.Errorf("%w: the values are scaled by %v, but uncertainties are for raw values", nmf.ErrOption, in.recipe.Scale)
	case f.DetectionLimits != "":
		limits, err := f.limits(in)
		if err != nil {
			return 0, fmt.Errorf("--detection-limits %s: %w", f.DetectionLimits, err)
		}
		if opts.Sigma, err = sources.Uncertainties(in.v, limits); err != nil {
			return 0, fmt.Errorf("%w (see --missing-code)", err)
		}
	}
	names := f.Weak
	if f.Total != "" {
		names = append(slices.Clone(names), f.Total)
	}
	if len(names) == 0 {
		return sources.NoTotal, nil
	}
	if !apportionable(opts) {
		return 0, fmt.Errorf("%w: --weak and --total need dense uncertainties, from --sigma or --detection-limits, and the frobenius loss", nmf.ErrOption)
	}
	weak, err := positionsOf(names, in.features, "the input")
	if err != nil {
		return 0, fmt.Errorf("--weak or --total: %w", err)
	}
	if total = sources.NoTotal; f.Total != "" {
		total = weak[len(weak)-1]
	}
	opts.Sigma, err = sources.Weaken(opts.Sigma, weak...)
	return total, err
}

func apportionable(opts *nmf.Options) bool {
	return opts.Sigma != nil && !matrix.IsSparse(opts.Sigma) && opts.Loss == nmf.Frobenius && opts.Missing != nmf.MissingAbsent
}

// positionsOf finds each wanted name among those that some place has.
func positionsOf(wanted, names []string, place string) (positions []int, err error) {
	find := pick.Named(names)
	for _, name := range wanted {
		at := find(name)
		if len(at) != 1 {
			return nil, fmt.Errorf("%w: %s has %q %d times, want once; its names are %s", nmf.ErrNames, place, shortened(name), len(at), cmp.Or(someOf(names), "absent"))
		}
		positions = append(positions, at[0])
	}
	return positions, nil
}

var (
	limitHeading    = regexp.MustCompile(`(?i)limit|detect|dl|lod`)
	fractionHeading = regexp.MustCompile(`(?i)frac|err|unc|^ef$`)
)

// limits reads a table with a row, or a column, for each species.
func (f *speciesFlags) limits(in *input) ([]sources.Limit, error) {
	if in.features == nil {
		return nil, fmt.Errorf("%w: the input's species have no names; see --row-names and --col-names", nmf.ErrNames)
	}
	file, err := matfile.Read(f.DetectionLimits, matfile.Options{})
	if err != nil {
		return nil, err
	}
	defer file.Close()
	known := func(names []string) int {
		find := pick.Named(names)
		return len(slices.DeleteFunc(slices.Clone(in.features), func(name string) bool { return find(name) == nil }))
	}
	table, species, headings := oriented(file, known(file.ColNames) > known(file.RowNames))
	rows, err := positionsOf(in.features, species, "the table")
	if err != nil {
		return nil, err
	}
	_, columns := table.Dims()
	detection := 0
	switch {
	case columns > 2:
		return nil, fmt.Errorf("%w: each species has %d numbers, want its detection limit and error fraction", nmf.ErrShape, columns)
	case len(headings) == 2 && !limitHeading.MatchString(headings[0]) && (limitHeading.MatchString(headings[1]) || fractionHeading.MatchString(headings[0])):
		detection = 1
	}
	limits := make([]sources.Limit, len(rows))
	for i, row := range rows {
		l := sources.Limit{Detection: table.At(row, detection), ErrorFraction: math.NaN()}
		if columns == 2 {
			l.ErrorFraction = table.At(row, 1-detection)
		}
		switch {
		case !math.IsNaN(l.ErrorFraction):
		case f.ErrorFraction != nil:
			l.ErrorFraction = *f.ErrorFraction
		default:
			err = errors.New("it has no error fraction; see --error-fraction")
		}
		if err = cmp.Or(err, l.Check()); err != nil {
			return nil, fmt.Errorf("species %q: %w", shortened(in.features[i]), err)
		}
		limits[i] = l
	}
	return limits, nil
}
