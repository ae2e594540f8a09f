package terminal

import (
	"errors"
	"io"
	"os"
	"syscall"

	"golang.org/x/sys/windows"
)

// Windows has no job control, and no signal that a program can send itself.
var (
	fatalSignals    = []os.Signal{os.Interrupt, syscall.SIGTERM}
	continueSignals []os.Signal
)

func raise(os.Signal)            {}
func suspend()                   {}
func awaitForeground()           {}
func inForeground(*os.File) bool { return true }
func typedAhead(*os.File) bool   { return false }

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
