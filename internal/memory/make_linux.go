package memory

import "syscall"

func preferHugePages(region []byte) {
	_ = syscall.Madvise(region, syscall.MADV_HUGEPAGE) // only a hint
}
