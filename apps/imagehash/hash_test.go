package imagehash

import (
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func randomHashes(n int) []Hash {
	r, opts, hashes := rand.New(rand.NewPCG(1, 2)), Options{Regions: 1}, make([]Hash, n)
	for i := range hashes {
		hashes[i] = Hash{opts, 7, make([]uint16, opts.length())}
		for j := range hashes[i].values {
			hashes[i].values[j] = uint16(500 + r.IntN(500))
		}
	}
	return hashes
}

func (h Hash) times(factor float64) Hash {
	h.values = slices.Clone(h.values)
	for i, v := range h.values {
		h.values[i] = uint16(math.Round(float64(v) * factor))
	}
	return h
}

func TestDistance(t *testing.T) {
	h := randomHashes(1)[0]
	if d := apart(t, h, h.times(4)); math.Abs(d-1.5) > 1e-12 || apart(t, h, h) != 0 {
		t.Errorf("h and 4h are %g apart, want 3/√4", d)
	}
}

func TestHashesPassThroughJSON(t *testing.T) {
	want := randomHashes(3)
	var got []Hash
	text, err := json.Marshal(want)
	if err := errors.Join(err, json.Unmarshal(text, &got)); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%s came back as %v, %v", text, got, err)
	}
}

func TestParseSaysWhatIsWrong(t *testing.T) {
	good := randomHashes(1)[0].String()
	for text, want := range map[string]string{
		"":                                       "want the version",
		"nmf2" + good[4:]:                        `"nmf2"`,
		"nmf1:r1":                                "KIND",
		"nmf1:x1" + good[7:]:                     "its kind",
		"nmf1:r99" + good[7:]:                    "its kind",
		good[:len(good)-1]:                       "383 characters, want 384",
		good[:len(good)-2] + "é":                 "'é'",
		"nmf1:r1:AA:" + strings.Repeat("A", 384): "zero",
	} {
		if _, err := Parse(text); !errors.Is(err, ErrFormat) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q gives %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(randomHashes(1)[0].String())
	f.Fuzz(func(t *testing.T, text string) {
		if h, err := Parse(text); err == nil && (h.String() != strings.TrimSpace(text) || apart(t, h, h) != 0) {
			t.Errorf("%q was read as %v", text, h)
		}
	})
}

func TestDuplicatesFollowChainsAcrossTiles(t *testing.T) {
	hashes := randomHashes(300)
	hashes[299], hashes[100] = hashes[3].times(1.025), hashes[3].times(1.05)
	hashes[96] = hashes[95]
	hashes[7] = hashes[8].times(1.035)
	for threshold, want := range map[float64][][]int{Threshold: {{3, 100, 299}, {95, 96}}, 0: {{95, 96}}} {
		for _, threads := range []int{1, 3} {
			if got, err := Duplicates(t.Context(), hashes, threshold, threads); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("at %g on %d threads: %v, %v, want %v", threshold, threads, got, err, want)
			}
		}
	}
	hashes[5].tag++
	if _, err := Duplicates(t.Context(), hashes, Threshold, 0); !errors.Is(err, ErrMismatch) {
		t.Errorf("mixed keys give %v", err)
	}
}
