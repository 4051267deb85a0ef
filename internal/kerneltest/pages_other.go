//go:build !unix

package kerneltest

func mapRegion(size int) []byte { return make([]byte, size) }

func unmapRegion([]byte) {}
