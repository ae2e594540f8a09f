//go:build unix

package terminal

import (
	"errors"
	"io"
	"os"
	"os/signal"
	"time"

	"golang.org/x/sys/unix"
)

var (
	fatalSignals = []os.Signal{unix.SIGINT, unix.SIGTERM, unix.SIGHUP, unix.SIGQUIT}
	// continueSignals arrive after something outside has stopped the program.
	continueSignals = []os.Signal{unix.SIGCONT}
)

// raise sends the program a signal, and gives it time to act.
func raise(s os.Signal) {
	_ = unix.Kill(os.Getpid(), s.(unix.Signal))
	time.Sleep(100 * time.Millisecond)
}

// stopJob stops the job as the terminal driver would, and returns when it runs again.
// Without a shell to continue it, the system discards the signal.
func stopJob(s unix.Signal) {
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, unix.SIGCONT)
	defer signal.Stop(continued)
	_ = unix.Kill(0, s)
	select {
	case <-continued:
	case <-time.After(200 * time.Millisecond):
	}
}

func suspend() { stopJob(unix.SIGTSTP) }

// awaitForeground keeps a background job from taking the shell's settings for those to restore.
func awaitForeground() {
	if tty, err := os.Open("/dev/tty"); err == nil {
		defer tty.Close()
		if !inForeground(tty) {
			stopJob(unix.SIGTTOU)
		}
	}
}

// inForeground reports whether the file is the controlling terminal, and this job has it.
func inForeground(file *os.File) bool {
	group, err := unix.IoctlGetInt(int(file.Fd()), unix.TIOCGPGRP)
	own, _ := unix.Getpgid(0)
	return err == nil && group == own
}

// typedAhead reports whether a terminal in raw mode has input waiting.
func typedAhead(file *os.File) bool {
	var readable unix.FdSet
	readable.Set(int(file.Fd()))
	n, _ := unix.Select(int(file.Fd())+1, &readable, nil, nil, &unix.Timeval{})
	return n > 0
}

// writeOut writes data, and takes a closed pipe for a reader that has seen enough.
func writeOut(w io.Writer, data []byte) error {
	broken := make(chan os.Signal, 1)
	signal.Notify(broken, unix.SIGPIPE)
	defer signal.Stop(broken)
	if _, err := w.Write(data); !errors.Is(err, unix.EPIPE) {
		return err
	}
	return nil
}
