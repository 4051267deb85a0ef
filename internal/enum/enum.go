// Package enum gives names to the values of small integer types.
package enum

import (
	"fmt"
	"slices"
	"strings"
)

// Names lists the names of the values 0, 1, 2, ... of E.
type Names[E ~int] []string

// Has reports whether e has a name.
func (n Names[E]) Has(e E) bool { return e >= 0 && int(e) < len(n) }

// String returns the name of e, or its number if it has none.
func (n Names[E]) String(e E) string {
	if !n.Has(e) {
		return fmt.Sprint(int(e))
	}
	return n[e]
}

// Parse sets e to the value that text names, in any letter case.
func (n Names[E]) Parse(e *E, text []byte) error {
	i := slices.Index(n, strings.ToLower(string(text)))
	if i < 0 {
		return fmt.Errorf("%q is not one of %s", text, strings.Join(n, ", "))
	}
	*e = E(i)
	return nil
}
