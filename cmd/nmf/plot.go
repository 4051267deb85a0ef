package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/nmf/nmf"
)

// plotFormat returns the format that the name of --plot asks for, if it may be written.
func plotFormat(path string, force bool) (string, error) {
	if path == "" {
		return "", nil
	}
	format := strings.TrimPrefix(lowerExt(path), ".")
	if !slices.Contains([]string{"png", "svg", "pdf"}, format) {
		return "", fmt.Errorf("%w: --plot is %q, want a name that ends in .png, .svg or .pdf", nmf.ErrOption, path)
	}
	return format, mayWrite(path, force)
}

func lowerExt(path string) string { return strings.ToLower(filepath.Ext(path)) }
