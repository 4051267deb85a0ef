// Package atomicfile writes files that appear whole or not at all.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write gives fill a buffered writer to a temporary file beside path, and moves
// that file to path once it is on disk. After an error, path is as it was. A
// file that is replaced keeps its permissions, and a link keeps pointing to it.
func Write(path string, fill func(io.Writer) error) error {
	err := write(path, fill)
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err // its path is the temporary one
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

func write(path string, fill func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		return errors.New("it exists and is not a regular file")
	}
	temporary := filepath.Join(filepath.Dir(path), ".partial-"+rand.Text())
	defer os.Remove(temporary)
	if err := Create(temporary, old, fill); err != nil {
		return err
	}
	return os.Rename(temporary, path)
}

// Create writes a new file and flushes it to disk, for the caller to rename. It
// gets the permissions of old, the file that it will replace, if that is not nil.
func Create(path string, old fs.FileInfo, fill func(io.Writer) error) error {
	perm := fs.FileMode(0o666)
	if old != nil {
		perm = old.Mode().Perm()
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	defer f.Close()
	if old != nil {
		_ = f.Chmod(perm) // undoes the umask, where the file system has permissions
	}
	w := bufio.NewWriterSize(f, 1<<16)
	if err := fill(w); err != nil {
		return err
	}
	for _, step := range []func() error{w.Flush, f.Sync, f.Close} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}
