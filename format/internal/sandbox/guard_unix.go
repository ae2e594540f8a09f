//go:build unix

package sandbox

import (
	"io"
	"os/exec"
	"syscall"
)

// guard is a shell that leads the process group of a box's programs, and waits on a pipe from this process.
// If this process ends in any way, the pipe closes, and the shell removes the folder and kills the group.
type guard struct {
	shell *exec.Cmd
	pipe  io.Closer
}

// guardScript takes the folder as its argument. It asks the group to end first, so that nothing writes while it removes.
const guardScript = `trap '' TERM; read -r line; kill -TERM 0; command -p rm -rf -- "$1"; kill -KILL 0`

func newGuard(dir string) (*guard, error) {
	shell := exec.Command("/bin/sh", "-c", guardScript, "termrast-guard", dir)
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	pipe, err := shell.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := shell.Start(); err != nil {
		return nil, err
	}
	return &guard{shell, pipe}, nil
}

// start starts a command so that it, and all that it starts, can be killed together.
func (g *guard) start(command *exec.Cmd) error {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: g.shell.Process.Pid}
	command.Cancel = g.kill
	return command.Start()
}

// kill is safe until the shell is waited for, as the group's number is not reused before that.
func (g *guard) kill() error { return syscall.Kill(-g.shell.Process.Pid, syscall.SIGKILL) }

func (g *guard) close() {
	_ = g.kill() // the group may have ended
	_ = g.pipe.Close()
	_ = g.shell.Wait() // it reports being killed
}
