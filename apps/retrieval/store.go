package retrieval

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"os"
	"path/filepath"

	"github.com/nmf/nmf/internal/atomicfile"
)

// ErrFormat reports a file that is not an index, or is damaged.
var ErrFormat = errors.New("retrieval: invalid index")

// A file is a header, the entries, and the CRC-32 of all before it. An entry is
// a record, the name, the label and the features: bytes for faces, else float32.
// Numbers are little-endian.
type (
	header struct {
		Magic           [8]byte
		Version, Method uint32
	}
	record struct {
		File                  stamp
		NameBytes, LabelBytes uint32
	}
)

const formatVersion = 1

var (
	magic = [8]byte([]byte("NMFINDEX"))
	order = binary.LittleEndian
)

// Save writes x to a file, which appears whole or not at all. Pictures in and
// below that file's folder are stored by their path from there, so that they can
// move together with it. Others are stored by their absolute path.
func (x *Index) Save(path string) error {
	dir, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return err
	}
	return atomicfile.Write(path, func(file io.Writer) error {
		sum := crc32.NewIEEE()
		w := io.MultiWriter(file, sum)
		if err := binary.Write(w, order, header{magic, formatVersion, uint32(x.method)}); err != nil {
			return err
		}
		for _, e := range x.entries {
			if err := x.writeEntry(w, e, dir); err != nil {
				return err
			}
		}
		return binary.Write(file, order, sum.Sum32())
	})
}

func (x *Index) writeEntry(w io.Writer, e entry, dir string) (err error) {
	if e.isFile() {
		if e.name, err = filepath.Abs(e.name); err != nil {
			return err
		}
		if inside, ok := within(dir, e.name); ok {
			e.name = filepath.ToSlash(inside)
		}
	}
	data, err := binary.Append(nil, order, record{e.file, uint32(len(e.name)), uint32(len(e.label))})
	if err != nil {
		return err
	}
	data = append(append(data, e.name...), e.label...)
	for _, value := range e.features {
		if x.method == Faces {
			data = append(data, uint8(value))
		} else {
			data = order.AppendUint32(data, math.Float32bits(value))
		}
	}
	_, err = w.Write(data)
	return err
}

// Load reads the index that [Index.Save] wrote.
func Load(path string) (*Index, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	x, err := read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for i, e := range x.entries {
		if e.isFile() && !filepath.IsAbs(e.name) {
			x.entries[i].name = filepath.Join(filepath.Dir(path), e.name)
		}
	}
	return x, nil
}

func read(r io.Reader) (*Index, error) {
	var h header
	var content bytes.Buffer
	if err := binary.Read(io.TeeReader(r, &content), order, &h); err != nil || h.Magic != magic {
		return nil, fmt.Errorf("%w: it does not start with %s", ErrFormat, magic)
	}
	if h.Version != formatVersion || !methodNames.Has(Method(h.Method)) {
		return nil, fmt.Errorf("%w: it has version %d and method %d, want version %d and a method below %d",
			ErrFormat, h.Version, h.Method, formatVersion, len(methodNames))
	}
	if _, err := content.ReadFrom(r); err != nil {
		return nil, err
	}
	data, end := content.Bytes(), content.Len()-crc32.Size
	if end < binary.Size(h) || crc32.ChecksumIEEE(data[:end]) != order.Uint32(data[end:]) {
		return nil, fmt.Errorf("%w: its checksum is wrong, so it is damaged or cut short", ErrFormat)
	}
	x := &Index{method: Method(h.Method)}
	for rest := bytes.NewBuffer(data[binary.Size(h):end]); rest.Len() > 0; {
		e, ok := x.readEntry(rest)
		if !ok {
			return nil, fmt.Errorf("%w: picture %d is cut short or not finite", ErrFormat, x.Len()+1)
		}
		x.entries = append(x.entries, e)
	}
	return x, nil
}

func (x *Index) readEntry(rest *bytes.Buffer) (e entry, ok bool) {
	size, width := layouts[x.method].size(), 4
	if x.method == Faces {
		width = 1
	}
	var r record
	if binary.Read(rest, order, &r) != nil || int64(rest.Len()) < int64(r.NameBytes)+int64(r.LabelBytes)+int64(size*width) {
		return e, false
	}
	e = entry{string(rest.Next(int(r.NameBytes))), string(rest.Next(int(r.LabelBytes))), r.File, make([]float32, size)}
	data := rest.Next(size * width)
	for i := range e.features {
		if x.method == Faces {
			e.features[i] = float32(data[i])
		} else if e.features[i] = math.Float32frombits(order.Uint32(data[4*i:])); e.features[i]*0 != 0 {
			return e, false
		}
	}
	return e, true
}
