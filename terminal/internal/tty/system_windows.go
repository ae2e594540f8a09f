package tty

import (
	"io"
	"os"

	"golang.org/x/sys/windows"
)

// Windows has no job control.

func WatchStops()                           {}
func Suspend()                              {}
func AwaitForeground()                      {}
func WatchContinue(func()) (release func()) { return func() {} }
func InForeground(*os.File) bool            { return true }

// The console always answers, so there is no silence in which to leave keys unread.
func awaitReply(*os.File, <-chan struct{}) {}

// prepareOutput makes a console obey escape sequences, which the classic one prints, until undo is called.
func prepareOutput(w io.Writer) (undo func()) {
	file := File(w)
	if file == nil {
		return func() {}
	}
	saved := consoleMode(file)
	_ = setConsoleMode(file, saved|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING)
	return func() { _ = setConsoleMode(file, saved) }
}
