package main

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const digits = "../../testdata/digits.npy"

// execute runs the command inside the test's process.
func execute(ctx context.Context, args ...string) (stdout, stderr string, status int) {
	var out, errs strings.Builder
	status = run(&console{ctx: ctx, stdout: &out, stderr: &errs}, args)
	return out.String(), errs.String(), status
}

func succeed(t *testing.T, args ...string) (stdout, stderr string) {
	t.Helper()
	stdout, stderr, status := execute(t.Context(), args...)
	if status != 0 {
		t.Fatalf("nmf %s: status %d\n%s%s", strings.Join(args, " "), status, stdout, stderr)
	}
	return stdout, stderr
}

// refuse expects a failure whose message holds want.
func refuse(t *testing.T, want string, args ...string) {
	t.Helper()
	if _, stderr, status := execute(t.Context(), args...); status == 0 || !strings.Contains(stderr, want) {
		t.Errorf("nmf %s: status %d and %q, want a failure with %q", strings.Join(args, " "), status, stderr, want)
	}
}

// writeFile returns the path of a new temporary file.
func writeFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// decode parses text, which must be one JSON value.
func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	return value
}

func contains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%.2000s", want, text)
		}
	}
}
