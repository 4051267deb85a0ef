// Package imagehash gives pictures short keyed hashes that change little when a
// picture is compressed, resized or retouched (NMF-NMF; Monga and Mihçak 2007).
//
// A key picks squares of the picture. Each is factorized, the factors are
// shuffled into one matrix, and the factors of that matrix are the hash. Two
// pictures match if their hashes are at most [Threshold] apart. The hash is not
// cryptographic.
//
// A version of the hash fixes every step and constant, so hashes can be stored
// for good. The page docs/image-hash.md defines version 1.
package imagehash

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"image"
	"math"
	"math/rand/v2"

	"github.com/nmf/nmf"
	"github.com/nmf/nmf/internal/photo"
	"github.com/nmf/nmf/kernels"
)

// Options choose a kind of hash. Only hashes of one kind and key can be compared.
type Options struct {
	// Basic selects the published hash. The default, robust one also survives
	// gamma, and slight rotation and cropping.
	Basic bool

	// Regions is the number of keyed regions of the second stage, at most 64.
	// The default, 1, is the whole matrix.
	Regions int
}

const maxRegions = 64

// A recipe has the constants of the first stage.
type recipe struct {
	side                      int // of the prepared picture
	squares, squareSide, rank int
	prepare                   func(*kernels.Set[float64], image.Image) kernels.Mat[float64]
}

func (o Options) recipe() recipe {
	if o.Basic {
		return recipe{basicSide, 25, 100, 2, prepareBasic}
	}
	return recipe{robustSide, 80, 32, 1, prepareRobust}
}

// vectors is the number of columns of the second stage's matrix.
func (r recipe) vectors() int { return 2 * r.squares * r.rank }

// regionSize returns the rows and columns of a region of that matrix.
func (o Options) regionSize() (rows, cols int) {
	r := o.recipe()
	if o.Regions == 1 {
		return r.squareSide, r.vectors()
	}
	side := min(r.squareSide, r.vectors()/2)
	return side, side
}

// length is the number of values in a hash.
func (o Options) length() int {
	rows, cols := o.regionSize()
	return o.Regions * (rows + cols)
}

// A Hasher holds the random choices of one key, but not the key. Goroutines may
// share it.
type Hasher struct {
	set              *kernels.Set[float64]
	options          Options
	tag              uint16
	squares, regions []block
	columns          []int // where each vector of the first stage goes
}

// New returns the hasher of a key, which must not be empty.
func New(key string, opts Options) (*Hasher, error) {
	if key == "" {
		return nil, fmt.Errorf("%w: the key is empty", nmf.ErrOption)
	}
	if opts.Regions < 0 || opts.Regions > maxRegions {
		return nil, fmt.Errorf("%w: Regions is %d, want 1 to %d", nmf.ErrOption, opts.Regions, maxRegions)
	}
	set, err := kernels.For[float64](kernels.Auto)
	if err != nil {
		return nil, err
	}
	opts.Regions = cmp.Or(opts.Regions, 1)
	r, random := opts.recipe(), generator{rand.NewChaCha8(sha256.Sum256([]byte(key)))}
	h := &Hasher{set: set, options: opts, tag: uint16(random.below(levels)), columns: make([]int, r.vectors())}
	for range r.squares {
		h.squares = append(h.squares, random.block(r.side, r.side, r.squareSide, r.squareSide, r.rank))
	}
	for i := range h.columns {
		j := random.below(i + 1)
		h.columns[i] = h.columns[j]
		h.columns[j] = i
	}
	rows, cols := opts.regionSize()
	for range opts.Regions {
		h.regions = append(h.regions, random.block(r.squareSide, r.vectors(), rows, cols, 1))
	}
	return h, nil
}

// Hash returns the hash of a picture of any size but zero. What is transparent
// is seen against white.
func (h *Hasher) Hash(picture image.Image) (Hash, error) {
	if picture == nil || picture.Bounds().Empty() {
		return Hash{}, fmt.Errorf("%w: the picture has no pixels", nmf.ErrShape)
	}
	return h.hash(picture), nil
}

// HashFiles hashes PNG, JPEG, PGM, TIFF and BMP files, turned as their EXIF data
// says, on that many threads, or on all cores if that is 0. For each file it
// returns a hash or an error, which is that of ctx once that has ended.
func (h *Hasher) HashFiles(ctx context.Context, paths []string, threads int) ([]Hash, []error) {
	return photo.Map(ctx, paths, threads, h.hash)
}

func (h *Hasher) hash(picture image.Image) Hash {
	r := h.options.recipe()
	vectors := kernels.NewMat[float64](r.vectors(), r.squareSide)
	for i, factor := range factorize(h.set, r.prepare(h.set, picture), h.squares) {
		for k := range r.rank {
			copy(vectors.Row(h.columns[i*r.rank+k]), factor.Row(k))
		}
	}
	second := kernels.NewMat[float64](vectors.Cols, vectors.Rows)
	h.set.Transpose(second, vectors)

	values := make([]uint16, 0, h.options.length())
	for _, factor := range factorize(h.set, second, h.regions) {
		for _, x := range factor.Row(0) {
			values = append(values, uint16(min(math.Round(x*unit), levels-1)))
		}
	}
	return Hash{h.options, h.tag, values}
}
