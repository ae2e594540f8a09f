package terminal

import (
	"errors"
	"io"
	"os"

	"github.com/gdamore/tcell/v2"
	"golang.org/x/sys/windows"
	"golang.org/x/term"
)

// Windows has no job control.
func watchStops()                           {}
func suspend()                              {}
func awaitForeground()                      {}
func watchContinue(func()) (release func()) { return func() {} }
func inForeground(*os.File) bool            { return true }

// tcell empties the console's input as it starts and stops, so there are no keys to spare.
func unread(*os.File) int                  { return 0 }
func awaitReply(*os.File, <-chan struct{}) {}

// windowSize asks the console itself. tcell has the size of its buffer, which counts thousands of rows of scrollback.
func windowSize(tcell.Tty) (size tcell.WindowSize, err error) {
	console, err := os.OpenFile("CONOUT$", os.O_RDWR, 0)
	if err != nil {
		return size, err
	}
	defer console.Close()
	size.Width, size.Height, err = term.GetSize(int(console.Fd()))
	return size, err
}

// writeOut writes data, and takes a closed pipe for a reader that has seen enough.
func writeOut(w io.Writer, data []byte) error {
	if file, ok := w.(*os.File); ok {
		// The classic console prints escape sequences unless it is told to obey them.
		console, mode := windows.Handle(file.Fd()), uint32(0)
		if windows.GetConsoleMode(console, &mode) == nil &&
			windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil {
			defer func() { _ = windows.SetConsoleMode(console, mode) }()
		}
	}
	_, err := w.Write(data)
	if errors.Is(err, windows.ERROR_BROKEN_PIPE) || errors.Is(err, windows.ERROR_NO_DATA) {
		return nil
	}
	return err
}
