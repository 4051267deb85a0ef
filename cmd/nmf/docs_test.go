package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestMain lets the test binary stand in for the command, under the name nmf.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "nmf" {
		main()
	}
	os.Exit(m.Run())
}

// shell returns a command that runs script in dir, where nmf is this command.
func shell(t *testing.T, dir, script string) *exec.Cmd {
	t.Helper()
	if _, err := exec.LookPath("sh"); err != nil || testing.Short() {
		t.Skip("needs sh, and a test binary that can run itself")
	}
	bin := t.TempDir()
	self, err := os.Executable()
	if err := errors.Join(err, os.Symlink(self, filepath.Join(bin, "nmf"))); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "PATH="+bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	return cmd
}

var (
	codeBlock = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```")
	callsNMF  = regexp.MustCompile(`(?m)(^|\| ) *(\$ )?(\w+=\S+ )*(nmf|go run \./cmd/nmf) [a-z-]`)
)

// onlyOurGo turns go run ./cmd/nmf into nmf, and passes over other uses of go.
const onlyOurGo = `go() { if [ "$1 $2" = "run ./cmd/nmf" ]; then shift 2; nmf "$@"; fi; }` + "\n"

// TestDocumentedCommands runs each block of the manual that is fenced as sh and
// calls nmf. The blocks of a page run in order, in one directory that holds
// testdata. Those that name $NMF_DATA run only if it is set.
func TestDocumentedCommands(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	front, _ := filepath.Glob("../../*.md")
	for _, page := range append(front, pages...) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			if err := os.CopyFS(filepath.Join(dir, "testdata"), os.DirFS("../../testdata")); err != nil {
				t.Fatal(err)
			}
			for _, block := range codeBlock.FindAllStringSubmatch(readFile(t, page), -1) {
				switch fence, script := block[1], block[2]; {
				case !callsNMF.MatchString(script) || fence == "text":
				case fence != "sh":
					t.Errorf("a block fenced as %q calls nmf, want sh, or text if it is not to be run:\n%s", fence, script)
				case strings.Contains(script, "NMF_DATA") && os.Getenv("NMF_DATA") == "":
				default:
					if output, err := shell(t, dir, onlyOurGo+script).CombinedOutput(); err != nil {
						t.Fatalf("%v\n%s\n%s", err, script, output)
					}
				}
			}
		})
	}
}
