package pick

import "strings"

// Named returns a function that finds the positions of a name among names. Only
// if none is spelled the same does it disregard letter case and surrounding
// space, since Co is not CO.
func Named(names []string) func(name string) []int {
	plain := func(name string) string { return strings.ToLower(strings.TrimSpace(name)) }
	exact, alike := make(map[string][]int, len(names)), make(map[string][]int, len(names))
	for i, name := range names {
		exact[name], alike[plain(name)] = append(exact[name], i), append(alike[plain(name)], i)
	}
	return func(name string) []int {
		if at := exact[name]; at != nil {
			return at
		}
		return alike[plain(name)]
	}
}
