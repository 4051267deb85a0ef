package images

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"io"
	"strings"
)

// A PGM file is "P2" or "P5", the width, the height and the level of white, and
// then the levels: as text after P2, as big-endian binary after P5.
type pgm struct {
	*bufio.Reader
	plain                bool
	width, height, white int
}

func readPGMHeader(r io.Reader) (*pgm, error) {
	p := &pgm{Reader: bufio.NewReader(r)}
	var signature [2]byte
	_, err := io.ReadFull(p, signature[:])
	p.plain = signature[1] == '2'
	for _, field := range []*int{&p.width, &p.height, &p.white} {
		if err == nil {
			*field, err = p.readNumber()
		}
	}
	if err == nil && (p.white < 1 || p.white > 0xffff) {
		err = fmt.Errorf("the level of white is %d, want 1 to 65535", p.white)
	}
	return p, err
}

// readNumber skips blanks and comments, and reads digits and the blank after them.
func (p *pgm) readNumber() (int, error) {
	value, digits := 0, 0
	for {
		c, err := p.ReadByte()
		if c == '#' {
			for c != '\n' && c != '\r' && err == nil {
				c, err = p.ReadByte()
			}
		}
		switch {
		case err != nil && digits == 0:
			return 0, io.ErrUnexpectedEOF
		case err == nil && c-'0' < 10 && digits < 9:
			value, digits = 10*value+int(c-'0'), digits+1
		case err == nil && !strings.ContainsRune(" \t\r\n\v\f", rune(c)):
			return 0, fmt.Errorf("found %q, want a number of at most 9 digits", c)
		case digits > 0:
			return value, nil
		}
	}
}

func (p *pgm) readLevel() (int, error) {
	if p.plain {
		return p.readNumber()
	}
	first, err := p.ReadByte()
	if err != nil || p.white <= 0xff {
		return int(first), err
	}
	second, err := p.ReadByte()
	return int(first)<<8 | int(second), err
}

func decodePGMConfig(r io.Reader) (image.Config, error) {
	p, err := readPGMHeader(r)
	return image.Config{ColorModel: color.Gray16Model, Width: p.width, Height: p.height}, err
}

// decodePGM stretches the levels so that white is 255, or 65535 if it is above that.
func decodePGM(r io.Reader) (image.Image, error) {
	p, err := readPGMHeader(r)
	if err != nil {
		return nil, err
	}
	var pixels []byte
	for n := range p.width * p.height {
		level, err := p.readLevel()
		if err == nil && level > p.white {
			err = fmt.Errorf("the level is %d, want at most %d", level, p.white)
		}
		if err != nil {
			return nil, fmt.Errorf("pixel %d of %d x %d: %w", n+1, p.width, p.height, err)
		}
		if v, white := uint32(level), uint32(p.white); white > 0xff {
			pixels = binary.BigEndian.AppendUint16(pixels, uint16((v*0xffff+white/2)/white))
		} else {
			pixels = append(pixels, uint8((v*0xff+white/2)/white))
		}
	}
	bounds := image.Rect(0, 0, p.width, p.height)
	if p.white > 0xff {
		return &image.Gray16{Pix: pixels, Stride: 2 * p.width, Rect: bounds}, nil
	}
	return &image.Gray{Pix: pixels, Stride: p.width, Rect: bounds}, nil
}
