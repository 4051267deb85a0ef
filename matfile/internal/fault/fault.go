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

// Recover, when deferred, turns the panic of a library that met a damaged
// file into an error.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = Invalid("the content is damaged (%v)", cause)
	}
}
