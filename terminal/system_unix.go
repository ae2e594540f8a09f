//go:build unix

package terminal

import (
	"errors"
	"io"
	"os"
	"os/signal"
	"time"

	"github.com/gdamore/tcell/v2"
	"golang.org/x/sys/unix"
)

func windowSize(tty tcell.Tty) (tcell.WindowSize, error) { return tty.WindowSize() }

// unread returns how many bytes of input wait in a terminal that is in raw mode.
func unread(file *os.File) int {
	n, _ := unix.IoctlGetInt(int(file.Fd()), countInput)
	return n
}

// awaitReply returns once input has come faster than anyone types, or on cancel. What is read cannot
// be put back, so this is how keys typed at a silent terminal are left for the shell.
func awaitReply(file *os.File, cancel <-chan struct{}) {
	const shortestReply = len("\x1b[?6c")
	var earlier [16]int // the counts of the last so many milliseconds
	for i := 0; ; i = (i + 1) % len(earlier) {
		now := unread(file)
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
