// Package photo reads pictures as a viewer shows them: upright, and on white
// where they are transparent.
//
// Its results are part of two stored formats, the image hash and the image
// index. They come from integer sums, so every machine gives the same bits.
package photo

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/nmf/nmf/internal/images"
	"github.com/nmf/nmf/internal/parallel"
)

// Read decodes the picture in a file, and turns it as its EXIF data says.
func Read(path string) (image.Image, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	picture, err := images.Decode(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if o := orientationOf(content); o != (orientation{}) {
		return turned{picture, o}, nil
	}
	return picture, nil
}

// turned is a picture that is stored on its side or mirrored. [Grey] and
// [Colour] shrink it before they turn it.
type turned struct {
	image.Image
	orientation
}

func (t turned) Bounds() image.Rectangle {
	return image.Rectangle{Max: t.swap(t.Image.Bounds().Size())}
}

func (t turned) At(x, y int) color.Color {
	stored := t.Image.Bounds()
	p := t.source(image.Pt(x, y), stored.Size()).Add(stored.Min)
	return t.Image.At(p.X, p.Y)
}

func asStored(picture image.Image) (image.Image, orientation) {
	if t, ok := picture.(turned); ok {
		return t.Image, t.orientation
	}
	return picture, orientation{}
}

// otherFormats are those of pictures that Read refuses.
var otherFormats = strings.Fields(".avif .gif .heic .heif .jp2 .jxl .ppm .psd .webp .arw .cr2 .cr3 .dng .nef .orf .raf .rw2")

// List returns the paths of the pictures in and below a folder, in natural
// order, and an error for each picture that it passes over.
func List(dir string) (paths []string, skipped []error, err error) {
	if info, err := os.Stat(dir); err != nil {
		return nil, nil, err
	} else if !info.IsDir() {
		return nil, nil, fmt.Errorf("%s is a file, want a folder of images", dir)
	}
	pictures, others, err := images.List(dir)
	for _, name := range pictures {
		path := filepath.Join(dir, name)
		if info, err := os.Stat(path); err != nil {
			skipped = append(skipped, err)
		} else if !info.Mode().IsRegular() {
			skipped = append(skipped, fmt.Errorf("%s is not a regular file", path))
		} else {
			paths = append(paths, path)
		}
	}
	for _, name := range others {
		if slices.Contains(otherFormats, strings.ToLower(filepath.Ext(name))) {
			skipped = append(skipped, fmt.Errorf("%s: this format is not read, want PNG, JPEG, PGM, TIFF or BMP", filepath.Join(dir, name)))
		}
	}
	return paths, skipped, err
}

// Map reads files on that many threads, or on all cores if that is 0. For each
// it returns what describe makes of it, or why it could not be read. Once ctx
// ends, no more files are read.
func Map[T any](ctx context.Context, paths []string, threads int, describe func(image.Image) T) ([]T, []error) {
	pool := parallel.NewPool(threads)
	defer pool.Close()
	results, failures := make([]T, len(paths)), make([]error, len(paths))
	pool.Run(len(paths), func(_, i int) {
		if failures[i] = ctx.Err(); failures[i] != nil {
			return
		}
		var picture image.Image
		if picture, failures[i] = Read(paths[i]); failures[i] == nil {
			results[i] = describe(picture)
		}
	})
	return results, failures
}
