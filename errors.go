package nmf

import (
	"errors"
	"fmt"
)

var (
	// ErrEntry reports a matrix entry that the fit cannot take.
	ErrEntry = errors.New("nmf: invalid entry")

	// ErrShape reports a matrix of the wrong size.
	ErrShape = errors.New("nmf: wrong shape")

	// ErrOption reports an option, or a combination of options, that is not supported.
	ErrOption = errors.New("nmf: invalid option")

	// ErrRange reports a job too large for memory, or a result too large for its precision.
	ErrRange = errors.New("nmf: out of range")
	// ErrNames reports data whose names cannot be matched with a model's.
	ErrNames = errors.New("nmf: names do not match")
	// ErrFormat reports a stored model that is damaged, or of an unknown version.
	ErrFormat = errors.New("nmf: invalid stored model")
)

func errorf(kind error, format string, args ...any) error {
	return fmt.Errorf("%w: "+format, append([]any{kind}, args...)...)
}

// An EntryError is an [ErrEntry] with its place.
type EntryError struct {
	Matrix   string // "V", or the name of a field of [Options] or of a model
	Row, Col int    // of the first such entry in storage, from 0
	Value    float64
	Count    int64 // of such entries

	want string
}

func (e *EntryError) Error() string {
	others := ""
	if e.Count > 1 {
		others = fmt.Sprintf(" (the first of %d such entries)", e.Count)
	}
	return fmt.Sprintf("%v: %s[%d,%d] is %.7g%s, want %s", ErrEntry, e.Matrix, e.Row, e.Col, e.Value, others, e.want)
}

// Unwrap returns [ErrEntry].
func (e *EntryError) Unwrap() error { return ErrEntry }
