package main

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/nmf/nmf/apps/imagehash"
	"github.com/nmf/nmf/internal/photo"
	"github.com/nmf/nmf/internal/report"
)

type duplicatesCommand struct {
	Folders []string `arg:"" name:"folder" help:"Folders of images, with those below them."`

	// A folder has so many pairs that the threshold for one pair would join strangers.
	Threshold float64 `default:"0.015" placeholder:"D" help:"The largest distance that matches. Default: 0.015. At 0.03 it finds slightly turned or cropped copies, and some images that only look alike."`
	hashFlags
	jsonFlag
}

func (*duplicatesCommand) Help() string {
	return `Lists groups of images that are copies of each other, though compressed, resized or retouched, each with its distance from the first. It sees only the broad layout of light and dark, so look before you delete. No file is changed.

Example:

  nmf duplicates Pictures Downloads`
}

// distinctImages lists each file once, however many paths lead to it: a file
// that passed for its own duplicate might be deleted.
func distinctImages(c *console, folders []string) (paths []string, err error) {
	seen := map[[2]int64][]os.FileInfo{}
	for _, dir := range folders {
		listed, skipped, err := photo.List(dir)
		if err != nil {
			return nil, err
		}
		warnSkipped(c, skipped)
		for _, path := range listed {
			if info, err := os.Stat(path); err == nil {
				stamp := [2]int64{info.Size(), info.ModTime().UnixNano()}
				if slices.ContainsFunc(seen[stamp], func(other os.FileInfo) bool { return os.SameFile(info, other) }) {
					continue
				}
				seen[stamp] = append(seen[stamp], info)
			}
			paths = append(paths, path)
		}
	}
	return paths, nil
}

func (m *duplicatesCommand) Run(c *console) error {
	hasher, err := m.hasher(m.options(), publicKey)
	if err = cmp.Or(err, checkThreshold(m.Threshold)); err != nil {
		return err
	}
	listed, err := distinctImages(c, m.Folders)
	if err != nil {
		return err
	}
	var paths []string
	var hashes []imagehash.Hash
	all, failures := hasher.HashFiles(c.ctx, listed, int(m.Threads))
	for i, hash := range all {
		if failures[i] == nil {
			paths, hashes = append(paths, listed[i]), append(hashes, hash)
		}
	}
	if warnSkipped(c, failures); paths == nil {
		return noImages(strings.Join(m.Folders, ", "))
	}
	found, err := imagehash.Duplicates(c.ctx, hashes, m.Threshold, int(m.Threads))
	if err != nil {
		return err
	}
	groups := make([][]fileDistance, len(found))
	for g, members := range found {
		for _, i := range members {
			distance, err := imagehash.Distance(hashes[members[0]], hashes[i])
			if err != nil {
				return err
			}
			groups[g] = append(groups[g], fileDistance{paths[i], distance})
		}
	}
	if m.JSON {
		return c.printJSON(map[string]any{"images": len(paths), "groups": groups})
	}
	for _, group := range groups {
		sayDistances(c, group)
		c.say("")
	}
	c.say("%s of near-duplicates among %s.", report.Count(len(groups), "group"), report.Count(len(paths), "image"))
	return nil
}
