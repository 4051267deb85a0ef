package photo

import (
	"bytes"
	"encoding/binary"
	"image"
)

// An orientation leads from an upright pixel to the stored one: swap x and y,
// and then mirror.
type orientation struct{ transposed, mirrorX, mirrorY bool }

// exifOrientations is indexed by the value of tag 274.
var exifOrientations = [9]orientation{
	2: {false, true, false},
	3: {false, true, true},
	4: {false, false, true},
	5: {true, false, false},
	6: {true, false, true},
	7: {true, true, true},
	8: {true, true, false},
}

func (o orientation) swap(p image.Point) image.Point {
	if o.transposed {
		return image.Pt(p.Y, p.X)
	}
	return p
}

func (o orientation) source(p, storedSize image.Point) image.Point {
	if p = o.swap(p); o.mirrorX {
		p.X = storedSize.X - 1 - p.X
	}
	if o.mirrorY {
		p.Y = storedSize.Y - 1 - p.Y
	}
	return p
}

// upright turns the row-major pixels of a picture whose upright size is given.
func upright[T any](stored []T, o orientation, size image.Point) []T {
	if o == (orientation{}) {
		return stored
	}
	pixels, storedSize := make([]T, 0, len(stored)), o.swap(size)
	for y := range size.Y {
		for x := range size.X {
			p := o.source(image.Pt(x, y), storedSize)
			pixels = append(pixels, stored[p.Y*storedSize.X+p.X])
		}
	}
	return pixels
}

// orientationOf reads a JPEG, PNG or TIFF file. Like a viewer, it takes damaged
// EXIF data for none.
func orientationOf(content []byte) orientation {
	switch {
	case bytes.HasPrefix(content, []byte("\xff\xd8")):
		return tiffOrientation(jpegExif(content))
	case bytes.HasPrefix(content, []byte("\x89PNG")):
		return tiffOrientation(pngExif(content))
	}
	return tiffOrientation(content)
}

// from returns what data holds from an offset on, which may be past its end.
func from(data []byte, offset uint64) []byte { return data[min(offset, uint64(len(data))):] }

// jpegExif walks the segments before the scan: 0xff, a marker, and a length
// that counts itself.
func jpegExif(content []byte) []byte {
	const app1, startOfScan = 0xe1, 0xda
	for rest := content[2:]; len(rest) >= 4 && rest[0] == 0xff && rest[1] != startOfScan; {
		if rest[1] == 0xff { // padding
			rest = rest[1:]
			continue
		}
		if exif, ok := bytes.CutPrefix(rest[4:], []byte("Exif\x00\x00")); ok && rest[1] == app1 {
			return exif
		}
		rest = from(rest, 2+uint64(binary.BigEndian.Uint16(rest[2:])))
	}
	return nil
}

// pngExif walks the chunks: a length, a name, the data and a checksum.
func pngExif(content []byte) []byte {
	for rest := from(content, 8); len(rest) >= 8; rest = from(rest, 12+uint64(binary.BigEndian.Uint32(rest))) {
		if string(rest[4:8]) == "eXIf" {
			return rest[8:]
		}
	}
	return nil
}

// tiffOrientation searches the first directory, whose entries are a tag, a type,
// a count and a value.
func tiffOrientation(tiff []byte) orientation {
	const tag, typeLong, entrySize = 274, 4, 12
	if len(tiff) < 8 || string(tiff[:4]) != "II*\x00" && string(tiff[:4]) != "MM\x00*" {
		return orientation{}
	}
	var order binary.ByteOrder = binary.LittleEndian
	if tiff[0] == 'M' {
		order = binary.BigEndian
	}
	directory := from(tiff, uint64(order.Uint32(tiff[4:])))
	for i, entry := 0, from(directory, 2); len(entry) >= entrySize && i < int(order.Uint16(directory)); i, entry = i+1, entry[entrySize:] {
		value := uint32(order.Uint16(entry[8:]))
		if order.Uint16(entry[2:]) == typeLong {
			value = order.Uint32(entry[8:])
		}
		if order.Uint16(entry) == tag && value <= 8 {
			return exifOrientations[value]
		}
	}
	return orientation{}
}
