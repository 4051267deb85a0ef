//go:build !unix

package main

// Only on Unix does a closed pipe end the process.
func ignoreClosedPipes() {}
