//go:build !unix && !windows

package sandbox

import "os/exec"

// guard has nothing to do on a system such as WebAssembly, which starts no programs.
type guard struct{}

func newGuard(string) (*guard, error)        { return &guard{}, nil }
func (*guard) start(command *exec.Cmd) error { return command.Start() }
func (*guard) close()                        {}
