package coherency_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/nmf/nmf/apps/coherency"
	"github.com/nmf/nmf/matfile"
)

func TestLayoutsOfARecording(t *testing.T) {
	const rows, speeds = "0,1,1\n0.5,1.5,0.5\n1,1.25,1\n1.5,1,2\n", " [1 1 1.5 0.5 1.25 1 1 2]"
	const timed = " [0 0.5 1 1.5]" + speeds
	for _, c := range []struct {
		name, content string
		index         matfile.Choice
		want          string
	}{
		{"plain", "t,G1,G2\n" + rows, matfile.Auto, "[G1 G2]" + timed},
		{"bus numbers", "Time (s),30,31\n" + rows, matfile.Auto, "[30 31]" + timed},
		{"no header", rows, matfile.Auto, "[1 2]" + timed},
		{"another language", "Zeit;G1;G2\n" + strings.NewReplacer(",", ";", ".", ",").Replace(rows), matfile.Auto, "[G1 G2]" + timed},
		{"title", "Fault at bus 9\n\nt,G1,G2\n" + rows, matfile.Auto, "[G1 G2]" + timed},
		{"units", "t,G1,G2\ns,p.u.,p.u.\n" + rows, matfile.Auto, "[G1 G2]" + timed},
		{"time last", "G1,G2,time\n1,1,0\n1.5,0.5,0.5\n1.25,1,1\n1,2,1.5\n", matfile.Auto, "[G1 G2]" + timed},
		{"row numbers", ",t,G1,G2\n0,0,1,1\n1,0.5,1.5,0.5\n2,1,1.25,1\n3,1.5,1,2\n", matfile.Auto, "[G1 G2]" + timed},
		{"clock times", "when,G1,G2\n10:00:00,1,1\n10:00:01,1.5,0.5\n10:00:02,1.25,1\n10:00:03,1,2\n", matfile.Auto, "[G1 G2] []" + speeds},
		{"no times", "G1,G2\n1,1\n1.5,0.5\n1.25,1\n1,2\n", matfile.No, "[G1 G2] []" + speeds},
		{"no times, unsaid", "G1,G2\n1,1\n1.5,0.5\n1.25,1\n1,2\n", matfile.Auto, "--index=no"},
		{"gap", "t,G1,G2\n0,1,1\n0.5,,2\n", matfile.Auto, `generator "G1" has no speed in row 2`},
		{"one generator", "t,G1\n0,1\n0.5,2\n", matfile.Auto, "want at least 2"},
	} {
		r, err := coherency.Decode([]byte(c.content), "speeds.csv", matfile.Options{Index: c.index})
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(r.Names, r.Time, r.Speeds.RawMatrix().Data)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}
