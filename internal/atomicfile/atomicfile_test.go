package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func writing(text string, then error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return errors.Join(err, then)
	}
}

func TestFailureKeepsTheOldFile(t *testing.T) {
	dir, full := t.TempDir(), errors.New("disk full")
	path := filepath.Join(dir, "result")
	if err := Write(path, writing("old", nil)); err != nil {
		t.Fatal(err)
	}
	err := Write(path, writing(strings.Repeat("new", 1e5), full))
	content, _ := os.ReadFile(path)
	if files, _ := os.ReadDir(dir); !errors.Is(err, full) || string(content) != "old" || len(files) != 1 {
		t.Errorf("error is %v, the file holds %.9q, and the folder %v", err, content, files)
	}
}

func TestReplacingKeepsLinkAndPermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix links and permissions")
	}
	target, link := filepath.Join(t.TempDir(), "target"), filepath.Join(t.TempDir(), "link")
	if err := errors.Join(os.WriteFile(target, nil, 0o600), os.Symlink(target, link), Write(link, writing("new", nil))); err != nil {
		t.Fatal(err)
	}
	content, _ := os.ReadFile(target)
	if info, _ := os.Stat(target); string(content) != "new" || info.Mode().Perm() != 0o600 {
		t.Errorf("the target holds %q with mode %v", content, info.Mode())
	}
}

func TestErrorNamesThePath(t *testing.T) {
	path := filepath.Join(t.TempDir(), "absent", "result")
	if err := Write(path, writing("", nil)); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), path) {
		t.Errorf("error is %v", err)
	}
}
