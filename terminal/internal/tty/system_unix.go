//go:build unix

package tty

import (
	"io"
	"os"
	"os/signal"
	"time"

	"github.com/gdamore/tcell/v2"
	"golang.org/x/sys/unix"
)

func openControlling() (tcell.Tty, error) { return tcell.NewDevTty() }

// Unread returns how many bytes of input wait in a terminal that is in raw mode.
func Unread(file *os.File) int {
	n, _ := unix.IoctlGetInt(int(file.Fd()), countInput)
	return n
}

// awaitReply returns once input has come faster than anyone types, or on cancel. What is read cannot
// be put back, so this is how keys typed at a silent terminal are left for the shell.
func awaitReply(file *os.File, cancel <-chan struct{}) {
	const shortestReply = len("\x1b[?6c")
	var earlier [16]int // the counts of the last so many milliseconds
	for i := 0; ; i = (i + 1) % len(earlier) {
		now := Unread(file)
		if now-earlier[i] >= shortestReply {
			return
		}
		earlier[i] = now
		select {
		case <-cancel:
			return
		case <-time.After(time.Millisecond):
		}
	}
}

// prepareOutput readies the program for a write to w, until undo is called.
func prepareOutput(w io.Writer) (undo func()) {
	file, ok := w.(*os.File)
	if ok && InForeground(file) {
		// Keys would be echoed into the middle of a picture, and Ctrl-C would make the driver drop a part of it.
		// In raw mode neither happens, and the settings are the open Device's to restore.
		fd := int(file.Fd())
		saved, err := unix.IoctlGetTermios(fd, getTermios)
		if err == nil && saved.Lflag&unix.ISIG != 0 {
			quiet := *saved
			quiet.Lflag = saved.Lflag&^unix.ECHO | unix.NOFLSH
			_ = unix.IoctlSetTermios(fd, setTermios, &quiet)
			return func() { _ = unix.IoctlSetTermios(fd, setTermios, saved) }
		}
	}
	// A closed pipe is then an error, and does not end the program.
	broken := make(chan os.Signal, 1)
	signal.Notify(broken, unix.SIGPIPE)
	return func() { signal.Stop(broken) }
}
