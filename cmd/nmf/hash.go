package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/apps/imagehash"
)

// publicKey serves where no hash leaves the run, and none is given.
const publicKey = "nmf"

// hashFlags choose the key and the kind of a hash.
type hashFlags struct {
	Key     *string `placeholder:"TEXT" help:"The secret that picks the hash. Default: the variable NMF_KEY, which other users cannot list."`
	Basic   bool    `help:"Use the published hash, which survives fewer changes."`
	Regions *int    `placeholder:"N" help:"Keyed regions in the second stage. Default: 1."`
	threadsFlag
}

func (f *hashFlags) options() imagehash.Options {
	opts := imagehash.Options{Basic: f.Basic, Regions: 1}
	if f.Regions != nil {
		opts.Regions = *f.Regions
	}
	return opts
}

// hasher uses the fallback, unless that is empty, where no key is given.
func (f *hashFlags) hasher(opts imagehash.Options, fallback string) (*imagehash.Hasher, error) {
	key := cmp.Or(os.Getenv("NMF_KEY"), fallback)
	if f.Key != nil {
		key = *f.Key
	} else if key == "" {
		return nil, errors.New("a key is needed: give --key, or set NMF_KEY")
	}
	if opts.Regions < 1 {
		return nil, fmt.Errorf("%w: --regions is %d, want at least 1", nmf.ErrOption, opts.Regions)
	}
	return imagehash.New(key, opts)
}

type hashCommand struct {
	Images []string `arg:"" name:"image" help:"PNG, JPEG, PGM, TIFF or BMP files."`
	hashFlags
	jsonFlag
}

func (*hashCommand) Help() string {
	return `Prints a hash and a name for each image. A hash changes little when its image is compressed, resized or retouched; nmf compare tells whether two match. Keep the key: it is not stored in the hash.

Example:

  nmf hash *.jpg --key "my secret" > hashes.txt`
}

func (m *hashCommand) Run(c *console) error {
	hasher, err := m.hasher(m.options(), "")
	if err != nil {
		return err
	}
	type row struct {
		File string         `json:"file"`
		Hash imagehash.Hash `json:"hash"`
	}
	rows := []row{}
	hashes, failures := hasher.HashFiles(c.ctx, m.Images, int(m.Threads))
	for i, hash := range hashes {
		if failures[i] != nil {
			continue
		}
		if rows = append(rows, row{m.Images[i], hash}); !m.JSON {
			if _, err := fmt.Fprintf(c.stdout, "%v  %s\n", hash, printable(m.Images[i])); err != nil {
				return err
			}
		}
	}
	if m.JSON {
		if err := c.printJSON(map[string]any{"hashes": rows}); err != nil {
			return err
		}
	}
	return failIfSkipped(c, failures)
}

type compareCommand struct {
	A string `arg:"" help:"An image, or a hash that nmf hash printed."`
	B string `arg:"" help:"Another."`
	hashFlags
	Threshold float64 `default:"0.03" placeholder:"D" help:"The largest distance that matches. Default: 0.03."`
	jsonFlag
}

func (*compareCommand) Help() string {
	return `Prints the distance between two hashes, and whether they match. The exit status is 0 either way. A key is needed only to compare an image with a stored hash, whose kind then applies.

Examples:

  nmf compare original.png copy.jpg
  nmf compare copy.jpg "$(nmf hash original.png --key secret)" --key secret`
}

func checkThreshold(threshold float64) error {
	if !(threshold >= 0 && threshold <= 1) {
		return fmt.Errorf("%w: --threshold is %g, want 0 to 1", nmf.ErrOption, threshold)
	}
	return nil
}

// isHashText tells a hash, of any version and perhaps with a name after it, from a path.
func isHashText(arg string) bool {
	_, err := os.Stat(arg)
	return err != nil && strings.HasPrefix(arg, "nmf") && strings.Contains(arg, ":")
}

func (m *compareCommand) hashes(c *console) (hashes []imagehash.Hash, err error) {
	var paths []string
	opts, fallback := m.options(), publicKey
	for _, arg := range []string{m.A, m.B} {
		if !isHashText(arg) {
			paths = append(paths, arg)
			continue
		}
		hash, err := imagehash.Parse(strings.Fields(arg)[0])
		if err != nil {
			return nil, err
		}
		if hashes, fallback = append(hashes, hash), ""; !m.Basic && m.Regions == nil {
			opts = hash.Options()
		}
	}
	if paths == nil {
		return hashes, nil
	}
	hasher, err := m.hasher(opts, fallback)
	if err != nil {
		return nil, err
	}
	fresh, failures := hasher.HashFiles(c.ctx, paths, int(m.Threads))
	return append(hashes, fresh...), cmp.Or(failures...)
}

func (m *compareCommand) Run(c *console) error {
	if err := checkThreshold(m.Threshold); err != nil {
		return err
	}
	hashes, err := m.hashes(c)
	if err != nil {
		return err
	}
	distance, err := imagehash.Distance(hashes[0], hashes[1])
	if err != nil {
		return err
	}
	match, verdict := distance <= m.Threshold, "No match"
	if m.JSON {
		return c.printJSON(map[string]any{"distance": distance, "match": match, "threshold": m.Threshold})
	}
	if match {
		verdict = "Match"
	}
	c.say("%s: the distance is %.4f, and the threshold %g.", verdict, distance, m.Threshold)
	return nil
}
