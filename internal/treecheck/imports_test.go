package treecheck

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/nmf/nmf"

// layers matches the public packages from the top down. The root package has an
// empty path. An internal package is judged through those that import it.
var layers = []string{
	"(bench|examples|fuzz)(/.*)?",
	"(cmd|capi)(/.*)?",
	"apps/.*",
	"rank|ensemble",
	"",
	"solvers/.*",
	"solvers",
	"prepare",
	"matfile(/.*)?",
	"matrix",
	"kernels/blas",
	"kernels",
	"kernels/.*",
}

func layerOf(path string) int {
	path = strings.TrimPrefix(strings.TrimPrefix(path, module), "/")
	return slices.IndexFunc(layers, func(layer string) bool { return regexp.MustCompile("^(" + layer + ")$").MatchString(path) })
}

func isPublic(path string) bool {
	return strings.HasPrefix(path, module) && !strings.Contains(path, "/internal/")
}

// dependencies returns all that each package of the module links.
func dependencies(t *testing.T) map[string][]string {
	t.Helper()
	list := exec.CommandContext(t.Context(), "go", "list", "-buildvcs=false", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "./...")
	list.Dir, list.Stderr = root, t.Output()
	lines, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	all := map[string][]string{}
	for line := range strings.Lines(string(lines)) {
		paths := strings.Fields(line)
		all[paths[0]] = paths[1:]
	}
	return all
}

func TestImportsPointDown(t *testing.T) {
	for path, linked := range dependencies(t) {
		if !isPublic(path) {
			continue
		}
		own := layerOf(path)
		if own < 0 {
			t.Errorf("%s is in no layer", path)
		}
		for _, other := range linked {
			if isPublic(other) && layerOf(other) < own {
				t.Errorf("%s links %s, which is above it", path, other)
			}
		}
	}
}

func TestLibraryLinksNoInterface(t *testing.T) {
	unwanted := regexp.MustCompile(`gonum.org/v1/plot|excelize|kong|progressbar|golang.org/x/(image|term)|^html/template$`)
	all := dependencies(t)
	if !slices.ContainsFunc(all[module+"/cmd/nmf"], unwanted.MatchString) {
		t.Fatal("the pattern misses the libraries of the command")
	}
	for _, path := range []string{module, module + "/kernels", module + "/kernels/blas"} {
		if i := slices.IndexFunc(all[path], unwanted.MatchString); i >= 0 {
			t.Errorf("%s links %s", path, all[path][i])
		}
	}
}
