// Package fault holds the errors that all the readers share.
package fault

import (
	"errors"
	"fmt"
)

var (
	// ErrFormat reports a file that is damaged or holds no matrix.
	ErrFormat = errors.New("invalid file")
	// ErrAmbiguous reports a file that can be read in more than one way.
	ErrAmbiguous = errors.New("ambiguous file")
)

// Invalid returns an error that wraps ErrFormat.
func Invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %w", ErrFormat, fmt.Errorf(format, args...))
}

// Ambiguous returns an error that wraps ErrAmbiguous.
func Ambiguous(format string, args ...any) error {
	return fmt.Errorf("%w: %w", ErrAmbiguous, fmt.Errorf(format, args...))
}

// CheckSparseSide refuses a side that is both very long and nearly empty, so
// that a few bytes of header cannot claim gigabytes of offsets.
func CheckSparseSide(side, entries float64) error {
	const anySideUpTo, perEntry = 1 << 25, 100
	if side <= anySideUpTo || side <= perEntry*entries {
		return nil
	}
	return Invalid("a side of %.0f is announced for %.0f entries, and above %d the limit is %d for each entry", side, entries, anySideUpTo, perEntry)
}

// Recover, when deferred, turns the panic of a library that met a damaged
// file into an error.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = Invalid("the content is damaged (%v)", cause)
	}
}
