package retrieval

import (
	"encoding/binary"
	"image"
	"math"

	"gonum.org/v1/gonum/stat"
)

// The statistics of a co-occurrence table (Haralick 1973).
const (
	energy = iota
	contrast
	correlation
	entropy
	statistics
)

const greyLevels = 16

// A cooccurrence counts pairs of grey levels, i and j at 16·i + j.
type cooccurrence [greyLevels * greyLevels]int32

var directions = [4]image.Point{{1, 0}, {1, 1}, {0, 1}, {-1, 1}}

// texture returns the mean and standard deviation of each statistic over the
// four directions, for pixels that are the given distance apart.
func (t thumbnail) texture(distance int) (mean, deviation [statistics]float32) {
	var values [statistics][len(directions)]float64
	for d, direction := range directions {
		for s, value := range t.pairs(direction.Mul(distance)).statistics() {
			values[s][d] = value
		}
	}
	for s := range values {
		m, variance := stat.PopMeanVariance(values[s][:], nil)
		mean[s], deviation[s] = float32(m), float32(math.Sqrt(max(0, variance)))
	}
	return mean, deviation
}

// pairs counts the pixels with their neighbours at an offset whose Y is not negative.
func (t thumbnail) pairs(offset image.Point) *cooccurrence {
	var tables [4]cooccurrence
	if width := t.size.X - max(offset.X, -offset.X); width > 0 {
		for y := range t.size.Y - offset.Y {
			at := y*t.size.X + max(0, -offset.X)
			countPairs(&tables, t.grey[at:at+width], t.grey[at+offset.Y*t.size.X+offset.X:])
		}
	}
	sum := new(cooccurrence)
	for e := range sum {
		sum[e] = tables[0][e] + tables[1][e] + tables[2][e] + tables[3][e]
	}
	return sum
}

// countPairs takes turns among four tables, so that in a run of equal pixels an
// increment need not wait for the last.
func countPairs(tables *[4]cooccurrence, a, b []uint8) {
	for ; len(a) >= 8 && len(b) >= 8; a, b = a[8:], b[8:] {
		pairs := binary.LittleEndian.Uint64(a)<<4 | binary.LittleEndian.Uint64(b)
		tables[0][uint8(pairs)]++
		tables[1][uint8(pairs>>8)]++
		tables[2][uint8(pairs>>16)]++
		tables[3][uint8(pairs>>24)]++
		tables[0][uint8(pairs>>32)]++
		tables[1][uint8(pairs>>40)]++
		tables[2][uint8(pairs>>48)]++
		tables[3][uint8(pairs>>56)]++
	}
	for i, level := range a {
		tables[0][level<<4|b[i]]++
	}
}

// statistics describes P, the table made symmetric and scaled to sum 1. A
// picture too small to have any pairs counts as flat.
func (c *cooccurrence) statistics() [statistics]float64 {
	var total, squares, gaps, levels, levelSquares int64
	var information float64
	for i := range int64(greyLevels) {
		for j := range i + 1 {
			count := int64(c[i*greyLevels+j] + c[j*greyLevels+i])
			if count == 0 {
				continue
			}
			cells := 1 + min(i-j, 1) // the count stands on both sides of the diagonal
			total += cells * count
			squares += cells * count * count
			gaps += cells * count * (i - j) * (i - j)
			levels += cells * count * (i + j) / 2
			levelSquares += cells * count * (i*i + j*j) / 2
			information += float64(cells*count) * math.Log(float64(count))
		}
	}
	spread := total*levelSquares - levels*levels // the variance, times total²
	if spread == 0 {
		return [statistics]float64{energy: 1, correlation: 1}
	}
	n := float64(total)
	return [statistics]float64{
		energy:      float64(squares) / (n * n),
		contrast:    float64(gaps) / n,
		correlation: 1 - float64(gaps*total)/float64(2*spread),
		entropy:     math.Log(n) - information/n,
	}
}
