//go:build unix

package kerneltest

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// mapRegion returns size bytes, a whole number of pages, between two unreadable pages.
func mapRegion(size int) []byte {
	page := os.Getpagesize()
	all, err := unix.Mmap(-1, 0, size+2*page, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON)
	must(err)
	region := all[page : page+size]
	must(unix.Mprotect(region, unix.PROT_READ|unix.PROT_WRITE))
	return region
}

func unmapRegion(region []byte) {
	page := os.Getpagesize()
	must(unix.Munmap(unsafe.Slice((*byte)(unsafe.Add(unsafe.Pointer(&region[0]), -page)), len(region)+2*page)))
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
