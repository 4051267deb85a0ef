package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"unicode"
)

// console is the world outside a run.
type console struct {
	ctx            context.Context
	stdout, stderr io.Writer
	json           bool // standard output is kept for one JSON object
}

// say prints a line for people.
func (c *console) say(format string, args ...any) {
	out := c.stdout
	if c.json {
		out = c.stderr
	}
	fmt.Fprintln(out, printable(fmt.Sprintf(format, args...)))
}

func (c *console) warn(format string, args ...any) {
	fmt.Fprintln(c.stderr, "warning:", printable(fmt.Sprintf(format, args...)))
}

func (c *console) fail(err error) {
	// The library's errors start with its name too.
	fmt.Fprintln(c.stderr, printable("nmf"+strings.ReplaceAll(": "+err.Error(), ": nmf: ", ": ")))
}

func (c *console) printJSON(value any) error { return json.NewEncoder(c.stdout).Encode(value) }

// interruptible returns a context that the first Ctrl-C cancels. A second one,
// or any after stop, ends the process as usual.
func (c *console) interruptible() (ctx context.Context, stop func()) {
	ctx, stop = signal.NotifyContext(c.ctx, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

// printable keeps the names in a user's file from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// shortened cuts a name that would crowd out the others.
func shortened(name string) string {
	const longest = 32
	if runes := []rune(name); len(runes) > longest {
		return string(runes[:longest-1]) + "…"
	}
	return name
}

// someOf quotes the first few names and the last.
func someOf(names []string) string {
	var shown []string
	for i, name := range names {
		if i < 3 || i == len(names)-1 || len(names) == 5 {
			shown = append(shown, fmt.Sprintf("%q", shortened(name)))
		} else if i == 3 {
			shown = append(shown, "…")
		}
	}
	return strings.Join(shown, ", ")
}
