//go:build !unix

package matfile

func noReadAhead([]byte) {}

func willRead([]byte, int, int) {}
