package imagehash

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/photo"
	"github.com/nmf/nmf/internal/retouch"
	"github.com/nmf/nmf/kernels"
)

func newHasher(t testing.TB, key string, opts Options) *Hasher {
	t.Helper()
	h, err := New(key, opts)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func apart(t *testing.T, a, b Hash) float64 {
	t.Helper()
	d, err := Distance(a, b)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func converted(dst draw.Image, src image.Image) image.Image {
	draw.Draw(dst, dst.Bounds(), src, image.Point{}, draw.Src)
	return dst
}

func flat(level uint8, width, height int) *image.Gray {
	return converted(image.NewGray(image.Rect(0, 0, width, height)), image.NewUniform(color.Gray{level})).(*image.Gray)
}

// The file of golden hashes is never written again: a change to any of them
// needs a new version.
func TestGoldenHashesHoldOnEveryBackend(t *testing.T) {
	scene := retouch.Scene(2, 5, 150, 97)
	faded, video := image.NewNRGBA(scene.Rect), image.NewYCbCr(scene.Rect, image.YCbCrSubsampleRatio420)
	for i := range video.Y {
		video.Y[i] = scene.Pix[4*i+1]
		copy(faded.Pix[4*i:], []uint8{scene.Pix[4*i], scene.Pix[4*i+1], scene.Pix[4*i+2], uint8(i / 60)})
	}
	pictures := map[string]image.Image{
		"colour": scene, "alpha": faded, "ycbcr": video,
		"grey":  retouch.Grey(retouch.Scene(1, 1, 530, 128)),
		"cmyk":  converted(image.NewCMYK(scene.Rect), scene),
		"deep":  converted(image.NewGray16(scene.Rect), scene),
		"tiny":  retouch.Scene(3, 1, 3, 2),
		"black": flat(0, 9, 9), "white": flat(255, 1, 1),
	}
	golden, err := os.ReadFile("testdata/golden-v1.txt")
	if err != nil {
		t.Fatal(err)
	}
	checked := 0
	for line := range strings.Lines(string(golden)) {
		fields := strings.Fields(line)
		name, key, want := fields[0], fields[1], fields[2]
		stored, err := Parse(want)
		if err != nil {
			t.Fatal(err)
		}
		hasher := newHasher(t, key, stored.Options())
		for _, backend := range kernels.Available() {
			if hasher.set, err = kernels.For[float64](backend); err != nil {
				t.Fatal(err)
			}
			if got := hasher.hash(pictures[name]).String(); got != want {
				t.Errorf("%s on %v:\n got %s\nwant %s", name, backend, got, want)
			}
		}
		checked++
	}
	if checked < len(pictures) {
		t.Errorf("%d golden hashes for %d pictures", checked, len(pictures))
	}
}

func checkRobustness(t *testing.T, key string, originals []*image.Gray) {
	hasher := newHasher(t, key, Options{})
	var hashes []Hash
	for i, original := range originals {
		hash := hasher.hash(original)
		for _, change := range retouch.Changes {
			if !change.Mild {
				continue
			}
			if d := apart(t, hash, hasher.hash(change.Apply(original))); d > Threshold {
				t.Errorf("picture %d, %s: distance %.3f", i, change.Name, d)
			}
		}
		for j, other := range hashes {
			if d := apart(t, hash, other); d <= Threshold {
				t.Errorf("pictures %d and %d match, at %.3f", j, i, d)
			}
		}
		hashes = append(hashes, hash)
	}
}

func TestRobustHashSurvivesMildChanges(t *testing.T) {
	checkRobustness(t, "key", []*image.Gray{retouch.Grey(retouch.Scene(1, 1, 200, 200)), retouch.Grey(retouch.Scene(1, 2, 200, 160))})
}

func TestStandardImages(t *testing.T) {
	if os.Getenv("NMF_DATA") == "" || testing.Short() {
		t.Skip("needs NMF_DATA")
	}
	paths, _, err := photo.List(filepath.Join(os.Getenv("NMF_DATA"), "images"))
	originals, failures := photo.Map(t.Context(), paths, 0, retouch.Grey)
	if err := errors.Join(append(failures, err)...); err != nil || len(originals) != 15 {
		t.Fatal(len(originals), err)
	}
	checkRobustness(t, "secret", originals)
}

func TestEveryKindTellsCopiesFromOthers(t *testing.T) {
	for _, opts := range []Options{{Regions: 5}, {Basic: true}, {Basic: true, Regions: 3}} {
		hasher := newHasher(t, "key", opts)
		hash := hasher.hash(retouch.Scene(1, 1, 300, 300))
		same, other := apart(t, hash, hasher.hash(retouch.Scene(1, 1, 400, 400))), apart(t, hash, hasher.hash(retouch.Scene(1, 2, 300, 300)))
		if same > Threshold || other <= Threshold {
			t.Errorf("%+v: a copy is at %.3f and another picture at %.3f", opts, same, other)
		}
	}
}

func TestFlatPicturesMatchByShade(t *testing.T) {
	for _, opts := range []Options{{}, {Basic: true}} {
		hasher := newHasher(t, "key", opts)
		var hashes []Hash
		for _, level := range []uint8{0, 128, 255} {
			hash := hasher.hash(flat(level, 1, 1))
			if d := apart(t, hash, hasher.hash(flat(level, 700, 3))); d != 0 {
				t.Errorf("%+v: two sizes of level %d are %g apart", opts, level, d)
			}
			if slices.ContainsFunc(hashes, func(other Hash) bool { return apart(t, hash, other) <= Threshold }) {
				t.Errorf("%+v: level %d matches a darker one", opts, level)
			}
			hashes = append(hashes, hash)
		}
	}
	hasher, blank := newHasher(t, "key", Options{}), flat(200, 512, 512)
	noise := retouch.Changes[slices.IndexFunc(retouch.Changes, func(c retouch.Change) bool { return strings.HasPrefix(c.Name, "noise") })]
	if d := apart(t, hasher.hash(blank), hasher.hash(noise.Apply(blank))); d > Threshold {
		t.Errorf("noise moves a blank picture by %.3f", d)
	}
}

func TestKeysGiveUnrelatedHashes(t *testing.T) {
	scene := retouch.Scene(1, 1, 64, 64)
	hasher := newHasher(t, "open sesame", Options{})
	a, b := hasher.hash(scene), newHasher(t, "open sesamf", Options{}).hash(scene)
	if _, err := Distance(a, b); !errors.Is(err, ErrMismatch) {
		t.Errorf("two keys give %v", err)
	}
	if b.tag = a.tag; apart(t, a, b) <= Threshold {
		t.Errorf("two keys give hashes %.3f apart", apart(t, a, b))
	}
	if _, err := Distance(a, newHasher(t, "open sesame", Options{Regions: 2}).hash(scene)); !errors.Is(err, ErrMismatch) {
		t.Errorf("two kinds give %v", err)
	}
	if strings.Contains(fmt.Sprintf("%#v %v", *hasher, a), "sesame") {
		t.Error("the key is kept")
	}
}

func TestBadInputIsRefused(t *testing.T) {
	for key, opts := range map[string]Options{"": {}, "a": {Regions: -1}, "b": {Regions: 65}} {
		if _, err := New(key, opts); !errors.Is(err, nmf.ErrOption) {
			t.Errorf("key %q and %+v give %v", key, opts, err)
		}
	}
	for _, picture := range []image.Image{nil, image.NewGray(image.Rect(0, 0, 0, 5))} {
		if _, err := newHasher(t, "key", Options{}).Hash(picture); !errors.Is(err, nmf.ErrShape) {
			t.Errorf("an empty picture gives %v", err)
		}
	}
	if _, err := Distance(Hash{}, Hash{}); !errors.Is(err, ErrFormat) {
		t.Errorf("empty hashes give %v", err)
	}
}
