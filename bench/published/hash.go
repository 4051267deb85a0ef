package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"math"
	"os"
	"path/filepath"

	"gonum.org/v1/gonum/floats"

	"github.com/nmf/nmf/apps/imagehash"
	"github.com/nmf/nmf/bench/internal/harness"
	"github.com/nmf/nmf/internal/photo"
	"github.com/nmf/nmf/internal/retouch"
)

func init() {
	experiments["image-hash"] = experiment{"the hash under changes to an image, and its false matches", imageHash}
	experiments["image-hash-time"] = experiment{"hashing an image against decoding it", hashTimes}
}

// hashKeys is the number of keys that each figure is taken over.
const hashKeys = 10

// imageFiles lists the pictures of a data set.
func imageFiles(folder string) ([]string, error) {
	if os.Getenv("NMF_DATA") == "" {
		return nil, errors.New("NMF_DATA is not set, want the folder that holds " + folder)
	}
	paths, _, err := photo.List(filepath.Join(os.Getenv("NMF_DATA"), folder))
	return paths, err
}

func imageHash(out io.Writer) error {
	paths, err := imageFiles("images")
	if err != nil {
		return err
	}
	originals, failures := photo.Map(context.Background(), paths, 0, func(picture image.Image) *image.Gray { return retouch.Grey(picture) })
	if err := errors.Join(failures...); err != nil {
		return err
	}
	var basic, robust hashTrial
	if err := errors.Join(basic.start(originals, imagehash.Options{Basic: true}), robust.start(originals, imagehash.Options{})); err != nil {
		return err
	}
	table := harness.NewTable(out, fmt.Sprintf("Largest distance, and share that match, over %d images and %d keys", len(paths), hashKeys),
		"Change", "Basic", "Match", "Robust", "Match")
	for _, change := range retouch.Changes {
		var changed []*image.Gray
		for _, original := range originals {
			changed = append(changed, change.Apply(original))
		}
		b, err1 := basic.distances(changed)
		r, err2 := robust.distances(changed)
		if err := errors.Join(err1, err2); err != nil {
			return err
		}
		table.Row(change.Name, fmt.Sprintf("%.3f", floats.Max(b)), matching(b), fmt.Sprintf("%.3f", floats.Max(r)), matching(r))
	}
	for i, name := range []string{"closest different images", "closest under another key"} {
		b, r := basic.strangers()[i], robust.strangers()[i]
		table.Row(name, fmt.Sprintf("%.3f", floats.Min(b)), matching(b), fmt.Sprintf("%.3f", floats.Min(r)), matching(r))
	}
	return falseMatches(out, robust.hashers)
}

func matching(distances []float64) string {
	matches := floats.Count(func(d float64) bool { return d <= imagehash.Threshold }, distances)
	return fmt.Sprintf("%.0f%%", math.Floor(100*float64(matches)/float64(len(distances))))
}

// A hashTrial has the hashes of the originals under each key.
type hashTrial struct {
	hashers []*imagehash.Hasher
	hashes  [][]imagehash.Hash
}

func (t *hashTrial) start(originals []*image.Gray, opts imagehash.Options) error {
	for key := range hashKeys {
		hasher, err := imagehash.New(fmt.Sprint("key ", key), opts)
		if err != nil {
			return err
		}
		hashes := make([]imagehash.Hash, len(originals))
		for i, original := range originals {
			if hashes[i], err = hasher.Hash(original); err != nil {
				return err
			}
		}
		t.hashers, t.hashes = append(t.hashers, hasher), append(t.hashes, hashes)
	}
	return nil
}

func (t *hashTrial) distances(changed []*image.Gray) (distances []float64, err error) {
	for key, hasher := range t.hashers {
		for i, picture := range changed {
			hash, err := hasher.Hash(picture)
			if err != nil {
				return nil, err
			}
			distances = append(distances, hashDistance(hash, t.hashes[key][i]))
		}
	}
	return distances, nil
}

// strangers returns the distances between images, and those of an image between keys.
func (t *hashTrial) strangers() (distances [2][]float64) {
	for key, hashes := range t.hashes {
		for i, hash := range hashes {
			for _, other := range hashes[:i] {
				distances[0] = append(distances[0], hashDistance(hash, other))
			}
			for _, others := range t.hashes[:key] {
				distances[1] = append(distances[1], hashDistance(hash, others[i]))
			}
		}
	}
	return distances
}

// hashDistance also spans keys, which imagehash.Distance refuses.
func hashDistance(a, b imagehash.Hash) float64 {
	x, y := a.Values(), b.Values()
	return floats.Distance(x, y, 2) / math.Sqrt(floats.Norm(x, 2)*floats.Norm(y, 2))
}

func falseMatches(out io.Writer, hashers []*imagehash.Hasher) error {
	paths, err := imageFiles("photos")
	if err != nil {
		return err
	}
	limits := []float64{0.01, 0.015, 0.02, imagehash.Threshold}
	counts := make([][]float64, len(limits))
	for _, hasher := range hashers {
		hashes, failures := hasher.HashFiles(context.Background(), paths, 0)
		if err := errors.Join(failures...); err != nil {
			return err
		}
		var distances []float64
		for i := range hashes {
			for _, other := range hashes[:i] {
				d, err := imagehash.Distance(hashes[i], other)
				if err != nil {
					return err
				}
				distances = append(distances, d)
			}
		}
		for l, limit := range limits {
			counts[l] = append(counts[l], float64(floats.Count(func(d float64) bool { return d <= limit }, distances)))
		}
	}
	table := harness.NewTable(out, fmt.Sprintf("Robust matches among %d pairs of different photos", len(paths)*(len(paths)-1)/2),
		"Threshold", "Median key", "Worst key")
	for l, limit := range limits {
		table.Row(limit, harness.Median(counts[l]), floats.Max(counts[l]))
	}
	return nil
}

func hashTimes(out io.Writer) error {
	paths, err := imageFiles("images")
	robust, err1 := imagehash.New("key", imagehash.Options{})
	basic, err2 := imagehash.New("key", imagehash.Options{Basic: true})
	if err := errors.Join(err, err1, err2); err != nil {
		return err
	}
	var times [3][]float64
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		var picture image.Image
		for i, step := range []func() error{
			func() (err error) { picture, err = png.Decode(bytes.NewReader(content)); return err },
			func() error { _, err := robust.Hash(picture); return err },
			func() error { _, err := basic.Hash(picture); return err },
		} {
			seconds, err := harness.Time(step)
			if err != nil {
				return err
			}
			times[i] = append(times[i], seconds)
		}
	}
	table := harness.NewTable(out, "One 512 x 512 image, on one core", "Step", "Least", "Median", "Most")
	for i, name := range []string{"decoding the PNG", "robust hash", "basic hash"} {
		table.Row(name, harness.Seconds(floats.Min(times[i])), harness.Seconds(harness.Median(times[i])), harness.Seconds(floats.Max(times[i])))
	}
	return nil
}
