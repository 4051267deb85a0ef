// Package resultdir replaces several files of a directory as one, and leaves
// its other files alone.
//
// The new files are written to a hidden directory and flushed. Renaming that
// directory commits them, and they are then moved into place. Until the commit
// the old files are untouched. After it [FS] sees only the new ones, even if the
// process dies while moving them, and the next [Replace] finishes the move.
package resultdir

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/nmf/nmf/internal/atomicfile"
)

const (
	partialPrefix = ".nmf-partial-"
	committed     = ".nmf-committed"
	trash         = ".trash" // inside a partial or committed directory
)

// A File is a name and the function that writes its content.
type File struct {
	Name  string
	Write func(io.Writer) error
}

// IsName reports whether name is that of a visible file directly in a directory.
func IsName(name string) bool {
	return filepath.IsLocal(name) && name[0] != '.' && !strings.ContainsAny(name, `/\`)
}

// Replace creates dir if need be, writes the files, side by side, and deletes
// the other [Members] of the result that was there.
func Replace(dir string, files []File) error {
	stage, err := newStage(dir)
	if err != nil {
		return err
	}
	defer os.RemoveAll(stage)
	var writers errgroup.Group
	for _, f := range files {
		writers.Go(func() error { return stageFile(dir, stage, f) })
	}
	if err := errors.Join(writers.Wait(), finish(dir)); err != nil {
		return err
	}
	earlier := Members(dir)
	collectAbandoned(dir, stage)
	if err := os.Rename(stage, filepath.Join(dir, committed)); err != nil {
		return err
	}
	for _, name := range earlier {
		if !slices.ContainsFunc(files, func(f File) bool { return f.Name == name }) {
			_ = os.Rename(filepath.Join(dir, name), filepath.Join(dir, committed, trash, "obsolete-"+name))
		}
	}
	return finish(dir)
}

// Probe returns the error that [Replace] would meet in creating dir or a file
// in it. It leaves nothing behind.
func Probe(dir string) error {
	for {
		_, err := os.Lstat(dir)
		if parent := filepath.Dir(dir); errors.Is(err, fs.ErrNotExist) && parent != dir {
			dir = parent
			continue
		}
		stage, err := newStage(dir)
		if err != nil {
			return err
		}
		return os.RemoveAll(stage)
	}
}

func newStage(dir string) (string, error) {
	stage := filepath.Join(dir, partialPrefix+rand.Text())
	err := os.MkdirAll(filepath.Join(stage, trash), 0o777)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return "", fmt.Errorf("cannot write in %s: %w", dir, cause.Err)
	}
	return stage, err
}

func stageFile(dir, stage string, f File) error {
	target, staged := filepath.Join(dir, f.Name), filepath.Join(stage, f.Name)
	old, err := os.Stat(target)
	if err == nil && !old.Mode().IsRegular() {
		return fmt.Errorf("cannot write %s: %w and is not a regular file", target, fs.ErrExist)
	}
	if err := atomicfile.Write(staged, f.Write); err != nil {
		return fmt.Errorf("cannot write %s: %w", target, errors.Unwrap(err))
	}
	if old != nil {
		// Both need a file system that has them. The second link keeps the
		// freeing of the old blocks out of the moves, which stay microseconds apart.
		_ = os.Chmod(staged, old.Mode().Perm())
		_ = os.Link(target, filepath.Join(stage, trash, f.Name))
	}
	return nil
}

// collectAbandoned moves what killed writers left into the trash of stage. A
// writer that is still alive then fails whole, at its commit or before.
func collectAbandoned(dir, stage string) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), partialPrefix) && e.Name() != filepath.Base(stage) {
			_ = os.Rename(filepath.Join(dir, e.Name()), filepath.Join(stage, trash, e.Name()))
		}
	}
}

// finish moves any committed files into place.
func finish(dir string) error {
	from := filepath.Join(dir, committed)
	if info, err := os.Lstat(from); err != nil || !info.IsDir() {
		return nil
	}
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	for _, e := range entries {
		if IsName(e.Name()) {
			if err := os.Rename(filepath.Join(from, e.Name()), filepath.Join(dir, e.Name())); err != nil {
				return err
			}
		}
	}
	return os.RemoveAll(from)
}

// FS is a directory as its last [Replace] that reached the commit left it.
type FS string

// Open opens a file of the directory.
func (dir FS) Open(name string) (fs.File, error) {
	if f, err := os.DirFS(filepath.Join(string(dir), committed)).Open(name); err == nil {
		return f, nil
	}
	return os.DirFS(string(dir)).Open(name)
}
