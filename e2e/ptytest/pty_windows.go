package ptytest

import (
	"errors"
	"os"
	"os/exec"
	"testing"
)

func openPty(t testing.TB, _ *exec.Cmd) (master, slave *os.File) {
	t.Skip("Windows has no pseudo-terminals of this kind")
	return nil, nil
}

func setSize(int, int, int) error { return errors.ErrUnsupported }
