// Package harness holds what the benchmarks share: setting up and calling the
// peers, the cases, timing, and Markdown tables.
package harness

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// packages are the peers and the tools that check Python, all from conda-forge.
var packages = []string{"scikit-learn", "libblas=*=*openblas", "pandas", "networkx", "pillow", "r-rcppml", "ruff", "mypy", "pytest"}

// Peers is an environment that holds the peers.
type Peers struct {
	Dir string

	// Timed lets the peer run at its best. OpenBLAS chooses its fastest kernel,
	// whatever the environment's variables say. The C library keeps freed
	// memory, as page faults on temporaries can otherwise triple the time.
	Timed bool
}

// FindPeers returns the environment that NMF_PEERS names, for timing. Without that
// variable it makes one in the user's cache folder, the first time, with micromamba.
func FindPeers() (Peers, error) {
	if dir := os.Getenv("NMF_PEERS"); dir != "" {
		return Peers{dir, true}, nil
	}
	dir, err := cachePath("peers")
	if err != nil {
		return Peers{}, err
	}
	stamp, wanted := filepath.Join(dir, "packages.txt"), strings.Join(packages, "\n")
	if installed, _ := os.ReadFile(stamp); string(installed) == wanted {
		return Peers{dir, true}, nil
	}
	create := exec.Command("micromamba", append([]string{"create", "-y", "-q", "-p", dir, "--override-channels", "-c", "conda-forge"}, packages...)...)
	create.Stdout, create.Stderr = os.Stderr, os.Stderr
	if err := create.Run(); err != nil {
		return Peers{}, fmt.Errorf("installing the peers: %w; install micromamba, or set NMF_PEERS to an environment with %s", err, strings.Join(packages, ", "))
	}
	return Peers{dir, true}, os.WriteFile(stamp, []byte(wanted), 0o644)
}

// Command returns a command that runs one of the environment's programs, such
// as python or Rscript, on as many threads as GOMAXPROCS gives our side.
func (p Peers) Command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(p.Dir, "bin", program), args...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool {
		return p.Timed && (strings.HasPrefix(setting, "OPENBLAS_CORETYPE=") || strings.HasPrefix(setting, "OPENBLAS_L2_SIZE="))
	})
	cmd.Env = append(cmd.Env, fmt.Sprint("OPENBLAS_NUM_THREADS=", runtime.GOMAXPROCS(0)), fmt.Sprint("OMP_NUM_THREADS=", runtime.GOMAXPROCS(0)))
	if p.Timed {
		cmd.Env = append(cmd.Env, "MALLOC_MMAP_THRESHOLD_=33554432", "MALLOC_TRIM_THRESHOLD_=2147483648")
	}
	cmd.Stderr = os.Stderr
	return cmd
}

// cachePath returns a path in the benchmarks' part of the user's cache folder.
func cachePath(name string) (string, error) {
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir = filepath.Join(dir, "nmf-bench")
	return filepath.Join(dir, name), os.MkdirAll(dir, 0o755)
}
