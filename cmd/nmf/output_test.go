package main

import (
	"bufio"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/nmf/nmf"
)

func TestResultsAreReplacedOnlyOnRequest(t *testing.T) {
	input := writeFile(t, "metals.csv", metals)
	dir := filepath.Dir(input)
	succeed(t, "fit", input, "-r", "2", "-o", dir)
	succeed(t, "report", dir)
	refuse(t, "--force", "fit", input, "-r", "1", "-o", dir)
	if loaded(t, dir).Rank() != 2 {
		t.Error("the result was replaced")
	}
	succeed(t, "fit", writeFile(t, "bare.csv", "1,2\n3,4\n"), "-r", "1", "-o", dir, "--force")
	names, _ := filepath.Glob(filepath.Join(dir, "*"))
	if got := strings.ReplaceAll(strings.Join(names, ""), dir+string(filepath.Separator), " "); got != " H.npy W.npy metals.csv report.json sample_errors.npy source.json" {
		t.Errorf("the directory holds%s", got)
	}
	// The input does not exist, so the output was looked at first.
	refuse(t, "cannot write in", "fit", "absent.csv", "-r", "1", "-o", filepath.Join(input, "below"))
}

func TestOwnPreparationFileIsKept(t *testing.T) {
	own := writeFile(t, "preparation.json", "mine")
	refuse(t, "--force", "fit", writeFile(t, "metals.csv", metals), "-r", "2", "--scale", "sample-sum", "-o", filepath.Dir(own))
	if got := readFile(t, own); got != "mine" {
		t.Errorf("the file holds %q", got)
	}
}

func TestFullDiskLeavesTheEarlierResult(t *testing.T) {
	want, dir := fitted(t, "fit", writeFile(t, "metals.csv", metals), "-r", "2")
	output, err := shell(t, ".", "ulimit -f 16; nmf fit "+digits+" -r 4 --max-iter 2 --force -o "+dir).CombinedOutput()
	if err == nil || !strings.Contains(string(output), "cannot write") {
		t.Errorf("got %v and %s", err, output)
	}
	hidden, _ := filepath.Glob(filepath.Join(dir, ".*"))
	if got := loaded(t, dir); !mat.Equal(got.W, want.W) || !mat.Equal(got.H, want.H) || hidden != nil {
		t.Errorf("the result changed, or %v was left", hidden)
	}
}

func TestClosedPipeDoesNotCostTheResult(t *testing.T) {
	dir := t.TempDir()
	if err := shell(t, ".", "nmf fit "+digits+" -r 4 --max-iter 5 -o "+dir+" | true").Run(); err != nil || loaded(t, dir).Rank() != 4 {
		t.Errorf("got %v", err)
	}
}

func TestInterruptAndResume(t *testing.T) {
	dir := t.TempDir()
	cmd := shell(t, ".", "exec nmf fit "+digits+" -r 8 --loss kl --solver mu --tol 0 --max-iter 100000000 -o "+dir)
	stdout, err := cmd.StdoutPipe()
	if err != nil || cmd.Start() != nil {
		t.Fatal("cannot start the command", err)
	}
	bufio.NewReader(stdout).ReadString('\n') // the input was read
	time.Sleep(300 * time.Millisecond)
	cmd.Process.Signal(os.Interrupt)
	if cmd.Wait(); cmd.ProcessState.ExitCode() != statusInterrupted {
		t.Fatalf("the command ended with %v", cmd.ProcessState)
	}
	contains(t, readFile(t, dir, "report.json"), `"interrupted": true`, `"converged": false`)
	before := loaded(t, dir).Report
	succeed(t, "fit", digits, "--resume", "--max-iter", "3", "-o", dir)
	if m := loaded(t, dir); m.Report.Loss > before.Loss || m.Objective.Loss != nmf.KL || m.Report.Stop == nmf.StopCancelled {
		t.Errorf("after a loss of %g came %+v", before.Loss, m.Report)
	}
}

func TestResumeRefusesAnotherProblem(t *testing.T) {
	input := writeFile(t, "metals.csv", metals)
	_, dir := fitted(t, "fit", input, "-r", "2", "--max-iter", "1")
	for want, args := range map[string][]string{
		"want 2":        {input, "-r", "3"},
		"loss":          {input, "--loss", "kl"},
		"--weights":     {input, "--weights", input},
		"does not hold": {writeFile(t, "changed.csv", strings.Replace(metals, "20", "30", 1))},
	} {
		refuse(t, want, append([]string{"fit", "--resume", "-o", dir}, args...)...)
	}
	refuse(t, "cannot load", "fit", input, "--resume", "-o", t.TempDir())
}

func TestProgressBar(t *testing.T) {
	var screen strings.Builder
	opts := nmf.Options{MaxIter: 10}
	if (&console{stderr: &screen}).showProgress(&opts); opts.Progress != nil {
		t.Error("a bar is drawn on what is no terminal")
	}
	drawProgress(&screen, &opts, 0)
	opts.Progress(nmf.Progress{Iteration: 5, Objective: 12.5})
	contains(t, screen.String(), "50%", "loss 12.5", "left")
}

func TestReportPage(t *testing.T) {
	_, dir := fitted(t, "fit", writeFile(t, "metals.csv", strings.Replace(metals, "4.2", "9", 1)), "-r", "2")
	succeed(t, "report", dir)
	succeed(t, "report", dir, "--title", "<script>")
	page := readFile(t, dir, pageFile)
	contains(t, page, "&lt;b&gt;tin", "&lt;script&gt;", "Worst-fitted", "August", "Heat map")
	if strings.Contains(page, "<script") || strings.Contains(page, `="http`) {
		t.Error("the page has a script or a link")
	}
	refuse(t, "--force", "report", dir, "--out", writeFile(t, "mine.html", "mine"))
	refuse(t, "--image-shape", "report", dir, "--parts", "pictures")
}
