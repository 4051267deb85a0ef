// Package retrieval finds the pictures of a collection that look most like a
// given one, by colour and texture, and recognizes faces (after Fang, Ma, Cheng,
// Yang and Zhang 2012).
//
// An [Index] holds the features of each picture, and can be saved and extended.
// A [Searcher] holds what depends on the whole collection: the scaling of the
// features, and their projection by two-dimensional NMF. An extended index
// therefore answers as one that was built at once.
package retrieval

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/photo"
)

// An Index is a collection of described pictures. The zero value is empty and
// has the method [Photos].
type Index struct {
	method  Method
	entries []entry
}

type entry struct {
	name, label string
	file        stamp // zero unless name is a path
	features    []float32
}

// A stamp tells whether a file has changed.
type stamp struct{ Bytes, Modified int64 }

func (e entry) isFile() bool { return e.file != stamp{} }

// NewIndex returns an empty index.
func NewIndex(method Method) (*Index, error) {
	if !methodNames.Has(method) {
		return nil, fmt.Errorf("%w: the method is %v, want one of %s", nmf.ErrOption, method, strings.Join(methodNames, ", "))
	}
	return &Index{method: method}, nil
}

// Method returns the method that x was made with.
func (x *Index) Method() Method { return x.method }

// Len returns the number of pictures.
func (x *Index) Len() int { return len(x.entries) }

// Add appends a picture. Its name and label come back in a [Match]. What is
// transparent is seen against white.
func (x *Index) Add(name, label string, picture image.Image) error {
	if err := checkPicture(picture); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	x.entries = append(x.entries, entry{name: name, label: label, features: layouts[x.method].describe(picture)})
	return nil
}

func checkPicture(picture image.Image) error {
	if picture == nil || picture.Bounds().Empty() {
		return fmt.Errorf("%w: the picture has no pixels", nmf.ErrShape)
	}
	return nil
}

// Changes tells what [Index.AddFolder] did.
type Changes struct {
	Added, Updated, Removed int

	// Skipped has an error, with the path, for each picture that could not be read.
	Skipped []error
}

// AddFolder brings x up to date with the PNG, JPEG, PGM, TIFF and BMP files in
// and below a folder, turned as their EXIF data says. It reads only those that
// are new or have another size or time, on that many threads, or on all cores if
// that is 0. It drops those that are gone from this folder.
//
// A picture's name is its path. Its label is the name of the subfolder of dir
// that it is in, or else its own without the extension.
//
// If ctx ends, x keeps what was read so far, and the error is returned.
func (x *Index) AddFolder(ctx context.Context, dir string, threads int) (Changes, error) {
	paths, skipped, err := photo.List(dir)
	if err != nil {
		return Changes{}, err
	}
	root, err := filepath.Abs(dir)
	if err != nil {
		return Changes{}, err
	}
	changes := Changes{Skipped: skipped, Removed: x.dropMissing(root)}
	known := x.below(root)
	var fresh []entry
	var unread []string
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			changes.Skipped = append(changes.Skipped, err)
			continue
		}
		inside, _ := within(dir, path)
		e := entry{name: path, label: labelOf(inside), file: stamp{info.Size(), info.ModTime().UnixNano()}}
		if at, ok := known[inside]; !ok || x.entries[at].file != e.file {
			fresh, unread = append(fresh, e), append(unread, path)
		}
	}
	features, failures := photo.Map(ctx, unread, threads, layouts[x.method].describe)
	for i, e := range fresh {
		inside, _ := within(dir, e.name)
		at, isKnown := known[inside]
		switch e.features = features[i]; {
		case errors.Is(failures[i], ctx.Err()) && ctx.Err() != nil:
		case failures[i] != nil:
			changes.Skipped = append(changes.Skipped, failures[i])
			if isKnown { // its features are those of what the file no longer holds
				x.entries[at].features = nil
				changes.Removed++
			}
		case isKnown:
			e.label = x.entries[at].label
			x.entries[at] = e
			changes.Updated++
		default:
			x.entries = append(x.entries, e)
			changes.Added++
		}
	}
	x.entries = slices.DeleteFunc(x.entries, func(e entry) bool { return e.features == nil })
	return changes, ctx.Err()
}

// dropMissing removes the files below root that no longer exist, and counts them.
func (x *Index) dropMissing(root string) int {
	for _, at := range x.below(root) {
		if _, err := os.Stat(x.entries[at].name); errors.Is(err, fs.ErrNotExist) {
			x.entries[at].features = nil
		}
	}
	before := len(x.entries)
	x.entries = slices.DeleteFunc(x.entries, func(e entry) bool { return e.features == nil })
	return before - len(x.entries)
}

// below gives the position of each file below root, by its path from there.
func (x *Index) below(root string) map[string]int {
	positions := map[string]int{}
	for at, e := range x.entries {
		if path, err := filepath.Abs(e.name); err == nil && e.isFile() {
			if inside, ok := within(root, path); ok {
				positions[inside] = at
			}
		}
	}
	return positions
}

// within returns a path as seen from dir, and whether it lies there.
func within(dir, path string) (string, bool) {
	inside, err := filepath.Rel(dir, path)
	return inside, err == nil && filepath.IsLocal(inside)
}

func labelOf(inside string) string {
	if folder, _, ok := strings.Cut(inside, string(filepath.Separator)); ok {
		return folder
	}
	return strings.TrimSuffix(inside, filepath.Ext(inside))
}
