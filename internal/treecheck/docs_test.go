package treecheck

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const root = "../.."

var (
	goBlock = regexp.MustCompile("(?ms)^ *```go\n(.*?)^ *```")
	indent  = regexp.MustCompile(`(?m)^[ \t]+`)
)

func unindented(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return indent.ReplaceAllString(strings.ReplaceAll(string(text), "\r\n", "\n"), "")
}

func TestManualQuotesCodeThatRuns(t *testing.T) {
	var code strings.Builder
	var pages []string
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch path := filepath.Join(root, name); {
		case err != nil:
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case strings.HasSuffix(name, "_test.go"), strings.HasPrefix(name, "examples/") && strings.HasSuffix(name, ".go"):
			code.WriteString(unindented(t, path))
		case name == "README.md", strings.HasPrefix(name, "docs/") && strings.HasSuffix(name, ".md"):
			pages = append(pages, path)
		}
		return err
	})
	if err != nil || pages == nil {
		t.Fatalf("found %d pages: %v", len(pages), err)
	}
	for _, page := range pages {
		for _, block := range goBlock.FindAllStringSubmatch(unindented(t, page), -1) {
			if !strings.Contains(code.String(), "\n"+block[1]) {
				t.Errorf("%s has Go code that is in no test or example program:\n%s", page, block[1])
			}
		}
	}
}
