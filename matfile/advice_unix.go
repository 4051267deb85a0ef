//go:build unix

package matfile

import (
	"os"

	"golang.org/x/sys/unix"
)

// Advice changes only speed, so its failure is of no concern.

func noReadAhead(mapping []byte) { _ = unix.Madvise(mapping, unix.MADV_RANDOM) }

func willRead(mapping []byte, offset, length int) {
	_ = unix.Madvise(mapping[offset-offset%os.Getpagesize():offset+length], unix.MADV_WILLNEED)
}
