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
)

func errorf(kind error, format string, args ...any) error {
	return fmt.Errorf("%w: "+format, append([]any{kind}, args...)...)
}
