package imagehash

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Threshold is the largest distance at which two hashes match.
const Threshold = 0.03

var (
	// ErrFormat reports text that is not a hash.
	ErrFormat = errors.New("imagehash: invalid hash")

	// ErrMismatch reports hashes that were made with different keys or options.
	ErrMismatch = errors.New("imagehash: hashes cannot be compared")
)

const (
	version = "nmf1"

	// A value is a count of 1/unit, below levels: two digits of base64url.
	unit     = 1024
	levels   = 64 * 64
	alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
)

// A Hash describes one picture. Get one from a [Hasher] or from [Parse].
type Hash struct {
	options Options
	tag     uint16 // tells most keys apart, and is too short to identify one
	values  []uint16
}

// Options returns the options that h was made with.
func (h Hash) Options() Options { return h.options }

// Values returns the entries of the factors that make up h.
func (h Hash) Values() []float64 {
	values := make([]float64, len(h.values))
	for i, v := range h.values {
		values[i] = float64(v) / unit
	}
	return values
}

func (o Options) kind() string {
	if o.Basic {
		return "b" + strconv.Itoa(o.Regions)
	}
	return "r" + strconv.Itoa(o.Regions)
}

// String returns the text form: the version, the options, a tag of the key and
// the values, with colons between them.
func (h Hash) String() string {
	digits := make([]byte, 0, 2+2*len(h.values))
	for _, v := range slices.Concat([]uint16{h.tag}, h.values) {
		digits = append(digits, alphabet[v/64], alphabet[v%64])
	}
	return fmt.Sprintf("%s:%s:%s:%s", version, h.options.kind(), digits[:2], digits[2:])
}

// Parse reads the text form of a hash.
func Parse(text string) (Hash, error) {
	fields := strings.SplitN(strings.TrimSpace(text), ":", 4)
	if fields[0] != version {
		return Hash{}, fmt.Errorf("%w: it starts with %.8q, want the version %q", ErrFormat, fields[0], version)
	}
	if len(fields) < 4 || len(fields[1]) < 2 || len(fields[2]) != 2 {
		return Hash{}, fmt.Errorf("%w: want %s:KIND:TAG:VALUES", ErrFormat, version)
	}
	regions, _ := strconv.Atoi(fields[1][1:])
	opts := Options{Basic: fields[1][0] == 'b', Regions: regions}
	if opts.kind() != fields[1] || regions < 1 || regions > maxRegions {
		return Hash{}, fmt.Errorf("%w: its kind is %.8q, want r or b and 1 to %d regions", ErrFormat, fields[1], maxRegions)
	}
	if len(fields[3]) != 2*opts.length() {
		return Hash{}, fmt.Errorf("%w: its values have %d characters, want %d", ErrFormat, len(fields[3]), 2*opts.length())
	}
	values := make([]uint16, 1+opts.length())
	for i, c := range fields[2] + fields[3] {
		digit := strings.IndexRune(alphabet, c)
		if digit < 0 {
			return Hash{}, fmt.Errorf("%w: it holds %q, want letters, digits, - and _", ErrFormat, c)
		}
		values[i/2] = 64*values[i/2] + uint16(digit)
	}
	if slices.Max(values[1:]) == 0 {
		return Hash{}, fmt.Errorf("%w: all its values are zero", ErrFormat)
	}
	return Hash{opts, values[0], values[1:]}, nil
}

// MarshalText returns the text form.
func (h Hash) MarshalText() ([]byte, error) {
	if h.values == nil {
		return nil, errEmpty
	}
	return []byte(h.String()), nil
}

// UnmarshalText reads the text form.
func (h *Hash) UnmarshalText(text []byte) (err error) {
	*h, err = Parse(string(text))
	return err
}

var errEmpty = fmt.Errorf("%w: it is empty", ErrFormat)

func checkComparable(a, b Hash) error {
	switch {
	case a.values == nil || b.values == nil:
		return errEmpty
	case a.options != b.options:
		return fmt.Errorf("%w: their kinds are %s and %s", ErrMismatch, a.options.kind(), b.options.kind())
	case a.tag != b.tag:
		return fmt.Errorf("%w: they were made with different keys", ErrMismatch)
	}
	return nil
}

// Distance returns ‖a − b‖/√(‖a‖‖b‖). Hashes of different options give
// [ErrMismatch], and so do those of all but one in 4096 pairs of keys.
func Distance(a, b Hash) (float64, error) {
	if err := checkComparable(a, b); err != nil {
		return 0, err
	}
	return distance(a.dot(a), b.dot(b), a.dot(b)), nil
}

func (h Hash) dot(other Hash) float64 {
	var sum int64
	for i, v := range h.values {
		sum += int64(v) * int64(other.values[i])
	}
	return float64(sum)
}

// distance takes inner products, which are whole numbers below 2⁵³: nothing
// is lost as they cancel.
func distance(aa, bb, ab float64) float64 {
	return math.Sqrt((aa + bb - 2*ab) / math.Sqrt(aa*bb))
}
