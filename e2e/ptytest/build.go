// Package ptytest runs real programs in a pseudo-terminal, plays the terminal, and reads the screen back.
package ptytest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
)

// Termrast returns the path of the termrast command, which is built once for each test binary.
func Termrast(t testing.TB) string {
	t.Helper()
	path, err := buildTermrast()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

var buildTermrast = sync.OnceValues(func() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	// go test removes the test binary's folder when it is done.
	path := filepath.Join(filepath.Dir(self), "termrast-under-test")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	if out, err := exec.Command("go", "build", "-o", path, "example.com/termrast/cmd/termrast").CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, out)
	}
	return path, nil
})
