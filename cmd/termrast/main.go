// Termrast shows, inspects and exports 3D models in a terminal.
// See docs/usage.md, or run termrast --help.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"syscall"

	"example.com/termrast/internal/interrupt"
	"example.com/termrast/internal/printable"
)

// status is an exit status. As an error it says that the reasons have been printed already.
type status int

const (
	success status = iota
	failure
	wrongCall
	notWatertight
)

func (s status) Error() string { return fmt.Sprint("exit status ", int(s)) }

// usageError is a fault in the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func main() {
	delayFirstCollection()
	os.Exit(int(run()))
}

func run() status {
	cmd := newRootCommand()
	err := interrupt.Main(func(ctx context.Context) (err error) {
		defer progressBar.end()
		context.AfterFunc(ctx, progressBar.end)
		cmd, err = cmd.ExecuteContextC(ctx)
		return err
	})
	if s, ok := errors.AsType[status](err); ok {
		return s
	}
	if err == nil || pipeClosed(err) {
		return success
	}
	complain(err.Error())
	if _, ok := errors.AsType[usageError](err); ok {
		fmt.Fprintf(os.Stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
		return wrongCall
	}
	return failure
}

// pipeClosed reports a reader that has seen enough. On Unix, SIGPIPE has usually ended the program before.
func pipeClosed(err error) bool {
	windows := []syscall.Errno{109, 232, 233} // ERROR_BROKEN_PIPE, ERROR_NO_DATA and ERROR_PIPE_NOT_CONNECTED
	errno, _ := errors.AsType[syscall.Errno](err)
	return errno == syscall.EPIPE || runtime.GOOS == "windows" && slices.Contains(windows, errno)
}

// complain prints one line on standard error.
func complain(message string) {
	progressBar.clear()
	fmt.Fprintln(os.Stderr, "termrast:", printable.Text(message))
}

func warn(warnings ...string) {
	for _, warning := range warnings {
		complain("warning: " + warning)
	}
}
