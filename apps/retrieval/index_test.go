package retrieval

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nmf/nmf/internal/retouch"
)

func must(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func writeScene(t *testing.T, path string, theme, seed int) {
	var file bytes.Buffer
	must(t, png.Encode(&file, retouch.Scene(theme, seed, 48, 32)), os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, file.Bytes(), 0o666))
}

func expectChanges(t *testing.T, x *Index, dir string, added, updated, removed int, skipped ...string) {
	t.Helper()
	c, err := x.AddFolder(t.Context(), dir, 0)
	if err != nil || c.Added != added || c.Updated != updated || c.Removed != removed || len(c.Skipped) != len(skipped) {
		t.Fatalf("got %+v, %v", c, err)
	}
	for _, name := range skipped {
		if !strings.Contains(errors.Join(c.Skipped...).Error(), name) {
			t.Errorf("%s is not named in %v", name, c.Skipped)
		}
	}
}

func TestAnIndexFollowsItsFolders(t *testing.T) {
	t.Chdir(t.TempDir())
	for i, path := range []string{"a/ann/1.png", "a/ann/2.PNG", "a/bob.png", "a2/cy/deep/1.png"} {
		writeScene(t, path, i, i)
	}
	must(t, os.WriteFile("a/torn.jpg", []byte("\xff\xd8\xff"), 0o666), os.WriteFile("a/phone.HEIC", nil, 0o666), os.WriteFile("a/notes.txt", nil, 0o666))
	x := new(Index)
	expectChanges(t, x, "a", 3, 0, 0, "torn.jpg", "phone.HEIC")
	expectChanges(t, x, "a2", 1, 0, 0)
	must(t, x.Save("index"), os.Remove("a/torn.jpg"), os.Remove("a/phone.HEIC"))
	if labels := []string{x.entries[0].label, x.entries[2].label, x.entries[3].label}; !slices.Equal(labels, []string{"ann", "bob", "cy"}) {
		t.Errorf("the labels are %q", labels)
	}

	// The index moves with its pictures, and knows them under another spelling.
	must(t, os.Mkdir("moved", 0o777), os.Rename("a", "moved/a"), os.Rename("a2", "moved/a2"), os.Rename("index", "moved/index"))
	x, err := Load("moved/index")
	absolute, err2 := filepath.Abs("moved/a")
	must(t, err, err2)
	expectChanges(t, x, absolute, 0, 0, 0)

	writeScene(t, "moved/a/ann/1.png", 9, 9)
	must(t, os.Chtimes("moved/a/ann/1.png", time.Time{}, time.Unix(1e9, 0)), os.Remove("moved/a/ann/2.PNG"), os.WriteFile("moved/a/bob.png", nil, 0o666))
	expectChanges(t, x, "moved/a/", 0, 1, 2, "bob.png")
	fresh := new(Index)
	expectChanges(t, fresh, "moved/a", 1, 0, 0, "bob.png")
	expectChanges(t, fresh, "moved/a2", 1, 0, 0)
	if !reflect.DeepEqual(x, fresh) {
		t.Errorf("the extended index is %v, and a new one %v", x, fresh)
	}
}

func TestCancellingSkipsNothing(t *testing.T) {
	dir := t.TempDir()
	writeScene(t, filepath.Join(dir, "1.png"), 1, 1)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if c, err := new(Index).AddFolder(ctx, dir, 0); !errors.Is(err, context.Canceled) || !reflect.DeepEqual(c, Changes{}) {
		t.Errorf("got %+v, %v", c, err)
	}
}

func sampleIndex(t testing.TB, method Method) *Index {
	x, err := NewIndex(method)
	must(t, err)
	for i, width := range []int{250, 40} {
		must(t, x.Add(fmt.Sprint("scène ", i), fmt.Sprint("theme ", i), retouch.Scene(i, i, width, 77)))
	}
	return x
}

// The samples are never written again: other features need a new version.
func TestStoredSamplesHaveTodaysFeatures(t *testing.T) {
	for method := range Method(len(layouts)) {
		path := fmt.Sprintf("testdata/%v-v1.index", method)
		stored, err := Load(path)
		must(t, err)
		want := sampleIndex(t, method)
		if stored.Method() != method || !slices.EqualFunc(stored.entries, want.entries, func(a, b entry) bool {
			return a.name == b.name && a.label == b.label &&
				slices.EqualFunc(a.features, b.features, func(x, y float32) bool { return math.Abs(float64(x-y)) <= 1e-6 })
		}) {
			t.Errorf("%s differs from a new index", path)
		}
		again := filepath.Join(t.TempDir(), "index")
		must(t, stored.Save(again))
		before, err1 := os.ReadFile(path)
		after, err2 := os.ReadFile(again)
		if must(t, err1, err2); !bytes.Equal(before, after) {
			t.Errorf("%s is saved differently", path)
		}
	}
}

func TestDamagedIndexesAreRefused(t *testing.T) {
	good, err := os.ReadFile("testdata/fused-v1.index")
	must(t, err)
	with := func(at int, value byte) []byte { return slices.Replace(slices.Clone(good), at, at+1, value) }
	for want, contents := range map[string][][]byte{
		"NMFINDEX":  {nil, with(0, 'x')},
		"version 2": {with(8, 2)},
		"method 3":  {with(12, 3)},
		"checksum":  {good[:16], good[:len(good)-1], with(100, ^good[100])},
	} {
		for _, content := range contents {
			if _, err := read(bytes.NewReader(content)); !errors.Is(err, ErrFormat) || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	good, err := os.ReadFile("testdata/photos-v1.index")
	must(f, err)
	f.Add(good[:len(good)-crc32.Size])
	f.Fuzz(func(t *testing.T, content []byte) {
		x, err := read(bytes.NewReader(order.AppendUint32(slices.Clone(content), crc32.ChecksumIEEE(content))))
		if err != nil || x.Len() == 0 || x.method != Photos {
			return
		}
		s, err := NewSearcher(t.Context(), x, Options{})
		must(t, err)
		if matches, err := s.nearest(x.entries[0].features, 1); err != nil || len(matches) != 1 || matches[0].Distance != 0 {
			t.Errorf("a picture finds %v, %v", matches, err)
		}
	})
}
