package resultdir

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func replace(t *testing.T, dir, content string, names ...string) {
	t.Helper()
	var files []File
	for _, name := range names {
		files = append(files, File{name, func(w io.Writer) error {
			_, err := io.WriteString(w, content)
			return err
		}})
	}
	files, err := WithReport(files, map[string]string{"content": content})
	if err := errors.Join(err, Replace(dir, files)); err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, dir, content, listing string) {
	t.Helper()
	for _, name := range Members(dir) {
		if data, err := fs.ReadFile(FS(dir), name); !strings.Contains(string(data), content) {
			t.Errorf("%s holds %q, %v, want %q", name, data, err, content)
		}
	}
	if names, _ := fs.Glob(os.DirFS(dir), "*"); strings.Join(names, " ") != listing {
		t.Errorf("the directory holds %v, want %s", names, listing)
	}
}

func TestKillLeavesOneWholeResult(t *testing.T) {
	dir := t.TempDir()
	replace(t, dir, "first", "a", "b")
	replace(t, filepath.Join(dir, partialPrefix+"x"), "second", "a", "b")
	expect(t, dir, "first", partialPrefix+"x a b report.json") // killed before the commit

	replace(t, filepath.Join(dir, committed), "third", "a", "b")
	if err := os.Rename(filepath.Join(dir, committed, "a"), filepath.Join(dir, "a")); err != nil {
		t.Fatal(err)
	}
	expect(t, dir, "third", committed+" "+partialPrefix+"x a b report.json") // killed between two moves

	replace(t, dir, "fourth", "a", "c")
	expect(t, dir, "fourth", "a c report.json")
}

func TestProbeLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	replace(t, dir, "first", "a")
	if err := Probe(filepath.Join(dir, "deep", "down")); err != nil {
		t.Error(err)
	}
	if Probe(filepath.Join(dir, "a")) == nil || Probe(filepath.Join(dir, "a", "below")) == nil {
		t.Error("a file passed for a directory")
	}
	expect(t, dir, "first", "a report.json")
}

func TestAnotherProgramsReportDeletesNothing(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{ReportName: `{"format": 1, "files": ["data.csv"]}`, "data.csv": "1"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	replace(t, dir, "first", "a")
	expect(t, dir, "first", "a data.csv report.json")
}
