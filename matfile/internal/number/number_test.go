package number

import (
	"math"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

var decimal = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?`)

// checkScan compares with strconv, bit for bit, for both decimal marks.
func checkScan(t *testing.T, text string) {
	prefix := decimal.FindString(text)
	want, err := strconv.ParseFloat(prefix, 64)
	if err != nil {
		prefix, want = "", 0
	}
	for mark, text := range map[byte]string{'.': text, ',': strings.NewReplacer(".", ",", ",", ".").Replace(text)} {
		got, end := Scan([]byte("1"+text), 1, mark)
		if end != 1+len(prefix) || math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("%q gives %v after %d bytes, want %v after %d", text, got, end-1, want, len(prefix))
		}
	}
}

func TestScanRoundsCorrectly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		v := random.NormFloat64() * math.Pow10(random.IntN(60)-30)
		checkScan(t, strconv.FormatFloat(v, "efg"[random.IntN(3)], random.IntN(23)-1, 64)+",12345678")
		if back, ok := Parse(Append(nil, v), '.'); !ok || back != v {
			t.Fatalf("%v reads back as %v", v, back)
		}
	}
}

func TestScanAtTheEdges(t *testing.T) {
	for _, text := range []string{
		"", "-", ".", "1.", "-.5e", "-0", "1e+", "1e309", "4.9e-324", "0e999999999999", "9007199254740993", "0.12345678\xff",
		"900719925474099.25", "18446744073709551616", "0.000000000000000000001234567890123456789", "1.5,2.5;3.5 4.5",
	} {
		checkScan(t, text)
	}
}
