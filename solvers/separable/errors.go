package separable

import (
	"errors"
	"fmt"
)

var (
	// ErrEntry reports an entry that is infinite or NaN, among those that were read.
	ErrEntry = errors.New("separable: invalid entry")

	// ErrOption reports a rank, a shape or an option that is not supported.
	ErrOption = errors.New("separable: invalid option")

	// ErrSingular reports a matrix whose columns are not independent.
	ErrSingular = errors.New("separable: singular matrix")

	// ErrRange reports a job too large for memory, or entries whose squares do not fit a float64.
	ErrRange = errors.New("separable: out of range")
)

func errorf(kind error, format string, args ...any) error {
	return fmt.Errorf("%w: "+format, append([]any{kind}, args...)...)
}

// An EntryError is an [ErrEntry] with its place.
type EntryError struct {
	Row, Col int
	Value    float64
}

func (e *EntryError) Error() string {
	return fmt.Sprintf("%v: V[%d,%d] is %g, want a finite value", ErrEntry, e.Row, e.Col, e.Value)
}

// Unwrap returns [ErrEntry].
func (e *EntryError) Unwrap() error { return ErrEntry }
