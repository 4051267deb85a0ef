package main

import (
	"fmt"
	"math"
	"path/filepath"
	"testing"
)

// speedsFile has two areas that swing against each other, in hertz.
func speedsFile(t *testing.T) string {
	text := "time,North,<South>,Hill,Bay\n"
	for i := range 40 {
		swing := 0.1 * math.Sin(float64(i)/3)
		text += fmt.Sprintf("%.2f,%f,%f,%f,%f\n", float64(i)/20, 50+swing, 50-swing, 50+0.9*swing, 50-0.8*swing)
	}
	return writeFile(t, "speeds.csv", text)
}

func TestCoherencyNamesItsGroups(t *testing.T) {
	for _, flags := range [][]string{nil, {"--groups", "2"}, {"--groups", "2", "--rank", "2", "--scale-components"}} {
		stdout, stderr := succeed(t, append([]string{"coherency", speedsFile(t), "--json"}, flags...)...)
		contains(t, stderr, "40 instants of 4 generators", "PCA gives the same groups")
		if got := fmt.Sprint(decode[namedGroups](t, stdout).Groups); got != "[[North Hill] [<South> Bay]]" {
			t.Errorf("%q: groups are %s", flags, got)
		}
	}
}

func TestCoherencyPlot(t *testing.T) {
	speeds, plot := speedsFile(t), filepath.Join(t.TempDir(), "groups.svg")
	succeed(t, "coherency", speeds, "--plot", plot)
	contains(t, readFile(t, plot), "<svg", "North", "&lt;South&gt;", ">50.05<")
	refuse(t, "--force", "coherency", speeds, "--plot", plot)
	refuse(t, ".png, .svg or .pdf", "coherency", speeds, "--plot", "groups.doc")
	refuse(t, "the 4 generators", "coherency", speeds, "--groups", "5")
}
