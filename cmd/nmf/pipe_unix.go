//go:build unix

package main

import (
	"os/signal"
	"syscall"
)

func ignoreClosedPipes() { signal.Ignore(syscall.SIGPIPE) }
