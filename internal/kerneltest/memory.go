package kerneltest

import (
	"runtime"
	"strings"
	"unsafe"

	"github.com/klauspost/cpuid/v2"

	"github.com/nmf/nmf/kernels"
)

// A Place says where operands lie in memory.
type Place uint8

// The places. Only Unix systems make the page unreadable.
const (
	AmongNaNs  Place = iota // at any alignment
	BeforePage              // the last element is next to an unreadable page
	AfterPage               // the first one is
	Places                  // the number of places
)

// margin is the number of bytes of filler beside an operand: more than a row of a tile.
const margin = 320

// filler makes a NaN in either precision, and a negative index or offset.
const filler = 0xFF

// An operand is a slice with its surroundings.
type operand struct {
	region []byte // lies between unreadable pages
	memory []byte // the part of region that holds slice and its margins
	slice  []byte
	before []byte // memory as it was before the call
}

// allocate returns n elements, all filler, in the trial's place.
func allocate[E any, T kernels.Float](t *trial[T], n int) []E {
	size := int(unsafe.Sizeof(*new(E)))
	front, back := margin+size*t.random.IntN(16), margin
	switch t.Place {
	case BeforePage:
		back = 0
	case AfterPage:
		front = 0
	}
	length := front + n*size + back
	o := &operand{region: takeRegion(length)}
	o.memory = o.region[:length]
	if t.Place == BeforePage {
		o.memory = o.region[len(o.region)-length:]
	}
	for i := range o.memory {
		o.memory[i] = filler
	}
	o.slice = o.memory[front:][:n*size]
	t.operands = append(t.operands, o)
	if n == 0 {
		return []E{}
	}
	return unsafe.Slice((*E)(unsafe.Pointer(&o.slice[0])), n)
}

// accept allows the changes in part, if that lies in o.
func (o *operand) accept(part []byte) {
	offset := uintptr(unsafe.Pointer(unsafe.SliceData(part))) - uintptr(unsafe.Pointer(&o.memory[0]))
	if offset < uintptr(len(o.memory)) {
		copy(o.before[offset:], part)
	}
}

// spareRegions holds regions of commonRegion bytes, as mapping one is slow.
var spareRegions = make(chan []byte, 32)

// commonRegion is a multiple of every page size.
const commonRegion = 256 << 10

func takeRegion(size int) []byte {
	if size <= commonRegion {
		select {
		case region := <-spareRegions:
			return region
		default:
		}
	}
	return mapRegion((size + commonRegion - 1) / commonRegion * commonRegion)
}

func (t *trial[T]) release() {
	for _, o := range t.operands {
		if len(o.region) == commonRegion {
			select {
			case spareRegions <- o.region:
				continue
			default:
			}
		}
		unmapRegion(o.region)
	}
}

// maskedLoadsFault reports whether this is QEMU's emulated x86. Unlike a real CPU,
// it faults on the lanes that a masked load leaves out.
func maskedLoadsFault() bool {
	return runtime.GOARCH == "amd64" && strings.HasPrefix(cpuid.CPU.HypervisorVendorString, "TCG")
}
