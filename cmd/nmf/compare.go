package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/apps/imagehash"
)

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
