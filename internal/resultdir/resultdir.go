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
	trash         = ".trash-" // starts the names to delete in a partial or committed directory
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
	stage := filepath.Join(dir, partialPrefix+rand.Text())
	if err := os.MkdirAll(stage, 0o777); err != nil {
		return cannotWrite("in "+dir, err)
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
			_ = os.Rename(filepath.Join(dir, name), filepath.Join(dir, committed, trash+name))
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
		path := filepath.Join(dir, partialPrefix+rand.Text())
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err != nil {
			return cannotWrite("in "+dir, err)
		}
		_ = file.Close()
		_ = os.Remove(path) // unless another writer has collected it
		return nil
	}
}

// cannotWrite leaves out the path in err, which is a hidden one.
func cannotWrite(where string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot write %s: %w", where, err)
}

func stageFile(dir, stage string, f File) error {
	target, staged := filepath.Join(dir, f.Name), filepath.Join(stage, f.Name)
	old, err := os.Stat(target)
	if err == nil && !old.Mode().IsRegular() {
		return fmt.Errorf("cannot write %s: %w and is not a regular file", target, fs.ErrExist)
	}
	if err := atomicfile.Create(staged, old, f.Write); err != nil {
		return cannotWrite(target, err)
	}
	if old != nil {
		// Where the file system has links, a second one keeps the freeing of
		// the old blocks out of the moves, which stay microseconds apart.
		_ = os.Link(target, filepath.Join(stage, trash+f.Name))
	}
	return nil
}

// collectAbandoned moves what killed writers left into the trash of stage. A
// writer that is still alive then fails whole, at its commit or before.
func collectAbandoned(dir, stage string) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), partialPrefix) && e.Name() != filepath.Base(stage) {
			_ = os.Rename(filepath.Join(dir, e.Name()), filepath.Join(stage, trash+e.Name()))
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
