package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"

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
