//go:build unix

package tty

import (
	"os"
	"os/signal"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// WatchStops restores the terminal before SIGTSTP stops the program. Go never gives
// that signal its default action back, so the watch lasts as long as the program.
var WatchStops = sync.OnceFunc(func() {
	stops := make(chan os.Signal, 1)
	signal.Notify(stops, unix.SIGTSTP)
	go func() {
		for range stops {
			if isJob() {
				closeAll()
				_ = unix.Kill(os.Getpid(), unix.SIGSTOP)
			}
		}
	}()
})

// isJob reports whether there is a shell to continue the program. A shell gives each job a group of its own.
func isJob() bool {
	group, _ := unix.Getpgid(0)
	session, _ := unix.Getsid(0)
	return group != session
}

// WatchContinue calls continued whenever the program runs again after being stopped, until release is called.
func WatchContinue(continued func()) (release func()) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, unix.SIGCONT)
	go func() {
		for range signals {
			continued()
		}
	}()
	return func() {
		signal.Stop(signals)
		close(signals)
	}
}

// stopJob stops the job as the terminal driver would, and returns when it runs again.
// Without a shell to continue it, nothing stops.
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

// Suspend stops the job as Ctrl-Z would, and returns when it runs again.
func Suspend() { stopJob(unix.SIGTSTP) }

// AwaitForeground keeps a background job from taking the shell's settings for those to restore.
func AwaitForeground() {
	tty, err := os.Open("/dev/tty")
	if err != nil {
		return
	}
	defer tty.Close()
	if !InForeground(tty) {
		stopJob(unix.SIGTTOU)
	}
}

// InForeground reports whether the file is the controlling terminal, and this job has it.
func InForeground(file *os.File) bool {
	group, err := unix.IoctlGetInt(int(file.Fd()), unix.TIOCGPGRP)
	own, _ := unix.Getpgid(0)
	return err == nil && group == own
}
