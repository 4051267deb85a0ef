package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nmf/nmf/internal/reference"
	"github.com/nmf/nmf/rank"
)

// plantedTable returns a file of 40 x 30 with the given rank, plus noise.
func plantedTable(t *testing.T, planted int) string {
	v := reference.LowRank(reference.Rand(1), 40, 30, planted, 0.05)
	var text strings.Builder
	for i := range 40 {
		fmt.Fprintln(&text, strings.Trim(fmt.Sprint(v.RawRowView(i)), "[]"))
	}
	return writeFile(t, "planted.txt", text.String())
}

func TestRankCommand(t *testing.T) {
	input, plot := plantedTable(t, 3), filepath.Join(t.TempDir(), "scores.svg")
	stdout, _ := succeed(t, "rank", input, "--plot", plot)
	contains(t, stdout, "held-out loss", "█ ←", "Rank 3, by method holdout.")
	contains(t, readFile(t, plot), "<svg", "held-out loss")
	refuse(t, "--force", "rank", input, "--plot", plot)

	stdout, _ = succeed(t, "rank", input, "--ranks", "1:2")
	contains(t, stdout, "No clear choice", "still falling")
	for _, method := range []string{"energy", "sum", "error"} {
		stdout, _ := succeed(t, "rank", input, "--method", method, "--delta", "0.15", "--json")
		if s := decode[rank.Survey](t, stdout); s.Rank != 3 || s.Method.String() != method || len(s.Scores) == 0 {
			t.Errorf("%s: got %s", method, stdout)
		}
	}
	stdout, _ = succeed(t, "rank", input, "--method", "consensus", "--ranks", "2:4", "--restarts", "3", "--json")
	if s := decode[rank.Survey](t, stdout); len(s.Scores) != 3 || len(s.Scores[1].Stability) != 3 || len(s.Scores[1].Groups) != 30 {
		t.Errorf("consensus: got %s", stdout)
	}
	refuse(t, "such as 2:10", "rank", input, "--ranks", "5:2")
	refuse(t, "--delta is 0", "rank", input, "--method", "energy", "--delta", "0")
}

func TestFitWithAutomaticRank(t *testing.T) {
	type report struct {
		Rank     int
		Warnings []string
		Survey   rank.Survey `json:"rank_survey"`
	}
	for planted, warnings := range map[int]int{1: 1, 4: 0} {
		stdout, _ := succeed(t, "fit", plantedTable(t, planted), "--rank", "auto", "--out", t.TempDir(), "--json")
		if r := decode[report](t, stdout); r.Rank != planted || r.Survey.Rank != planted || len(r.Warnings) != warnings {
			t.Errorf("planted rank %d: got %+v", planted, r)
		}
	}
	refuse(t, "want a number", "fit", digits, "--rank", "auto", "--resume", "--out", t.TempDir())
}
