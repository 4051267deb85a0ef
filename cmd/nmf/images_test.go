package main

import (
	"bytes"
	"errors"
	"fmt"
	"image/jpeg"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nmf/nmf/apps/imagehash"
	"github.com/nmf/nmf/internal/retouch"
)

// saveScene writes a JPEG below dir, and returns its path.
func saveScene(t *testing.T, dir, name string, theme, width int) string {
	t.Helper()
	var file bytes.Buffer
	path := filepath.Join(dir, name)
	err := errors.Join(jpeg.Encode(&file, retouch.Scene(theme, theme, width, width*3/4), nil), os.MkdirAll(filepath.Dir(path), 0o777))
	if err = errors.Join(err, os.WriteFile(path, file.Bytes(), 0o666)); err != nil {
		t.Fatal(err)
	}
	return path
}

// album returns a folder of four scenes and a broken file, and a copy of the third scene.
func album(t *testing.T) (dir, query string) {
	dir = filepath.Dir(writeFile(t, "broken.png", "not a picture"))
	for theme := range 4 {
		saveScene(t, dir, fmt.Sprintf("person%d/1.jpg", theme), theme, 120)
	}
	return dir, saveScene(t, t.TempDir(), "query.jpg", 2, 132)
}

func TestSimilarSearchesFoldersAndIndexesAlike(t *testing.T) {
	dir, query := album(t)
	direct, stderr := succeed(t, "similar", query, "--in", dir, "--top", "3", "--json")
	contains(t, stderr, "skipped", "broken.png")
	if matches := decode[struct{ Matches []fileDistance }](t, direct).Matches; len(matches) != 3 || matches[0].File != filepath.Join(dir, "person2/1.jpg") {
		t.Errorf("the matches are %v", matches)
	}
	index := filepath.Join(t.TempDir(), "album.index")
	succeed(t, "index", filepath.Join(dir, "person0"), "--out", index)
	stdout, _ := succeed(t, "index", dir, "--out", index)
	contains(t, stdout, "4 images: 3 added, 0 updated, 0 removed, 1 skipped")
	if stored, _ := succeed(t, "similar", query, "--in", index, "--top", "3", "--json"); stored != direct {
		t.Errorf("the index gives %s, and the folder %s", stored, direct)
	}

	refuse(t, "was made with photos", "index", dir, "--out", index, "--method", "fused")
	refuse(t, "want --method faces", "recognize", query, "--in", index)
	refuse(t, "no readable images", "similar", query, "--in", t.TempDir())
	refuse(t, "--top is 0", "similar", query, "--in", dir, "--top", "0")
	refuse(t, "want a PNG", "similar", index, "--in", dir)
	precious := writeFile(t, "thesis.txt", "years of work")
	refuse(t, "invalid index", "index", dir, "--out", precious)
	contains(t, readFile(t, precious), "years of work")
}

func TestRecognizeNamesTheSubfolder(t *testing.T) {
	dir, query := album(t)
	stdout, _ := succeed(t, "recognize", query, "--in", dir, "--json")
	if faces := decode[struct{ Faces []struct{ Label string } }](t, stdout).Faces; len(faces) != 1 || faces[0].Label != "person2" {
		t.Errorf("got %s", stdout)
	}
}

func TestCompareTakesImagesAndStoredHashes(t *testing.T) {
	t.Setenv("NMF_KEY", "")
	const key = "open sesame"
	dir, query := album(t)
	original, other := filepath.Join(dir, "person2/1.jpg"), filepath.Join(dir, "person1/1.jpg")
	line, stderr := succeed(t, "hash", original, "--key", key, "--regions", "2")
	for want, cases := range map[bool][][]string{
		true:  {{original, query}, {original, query, "--key", key, "--basic"}, {query, line, "--key", key}, {line, line}},
		false: {{other, query}, {line, other, "--key", key}, {original, query, "--threshold", "0"}},
	} {
		for _, args := range cases {
			stdout, _ := succeed(t, append([]string{"compare", "--json"}, args...)...)
			got := decode[struct {
				Distance, Threshold float64
				Match               bool
			}](t, stdout)
			if got.Match != want || got.Threshold != 0 && got.Threshold != imagehash.Threshold || got.Match != (got.Distance <= got.Threshold) {
				t.Errorf("%.20q gives %s", args, stdout)
			}
		}
	}
	refuse(t, "different keys", "compare", line, query, "--key", "another")
	refuse(t, "a key is needed", "compare", line, query)
	refuse(t, "a key is needed", "hash", query)
	refuse(t, "the key is empty", "hash", query, "--key", "")
	refuse(t, "characters", "compare", line[:50], query, "--key", key)

	t.Setenv("NMF_KEY", key)
	help, _ := succeed(t, "hash", "--help")
	stdout, failed, status := execute(t.Context(), "hash", filepath.Join(dir, "broken.png"), original, "--regions", "2")
	if stdout != line || status == 0 || !strings.Contains(failed, "broken.png") || strings.Contains(line+stderr+help+failed, "sesame") {
		t.Errorf("status %d with %q and %q", status, stdout, failed)
	}
}

func TestDuplicatesNeverPairsAFileWithItself(t *testing.T) {
	dir, query := album(t)
	if err := os.Symlink(filepath.Join(dir, "person0/1.jpg"), filepath.Join(dir, "link.jpg")); err != nil {
		t.Skip(err)
	}
	stdout, stderr := succeed(t, "duplicates", dir, filepath.Join(dir, "person1"), filepath.Dir(query), "--json")
	contains(t, stderr, "broken.png")
	groups := decode[struct{ Groups [][]fileDistance }](t, stdout).Groups
	if len(groups) != 1 || len(groups[0]) != 2 || groups[0][0].File != filepath.Join(dir, "person2/1.jpg") || groups[0][1].File != query {
		t.Errorf("got %s", stdout)
	}
}
