// Termrast shows, inspects and exports 3D models in a terminal.
// See docs/usage.md, or run termrast --help.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"syscall"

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

// asUsage marks an error, if there is one, as a fault in the command line.
func asUsage(err error) error {
	if err == nil {
		return nil
	}
	return usageError{err}
}

func main() {
	delayFirstCollection()
	os.Exit(int(run()))
}

func run() status {
	cmd, err := newRootCommand().ExecuteC()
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
	const brokenPipe, noData = 109, 232 // Windows's
	errno, _ := errors.AsType[syscall.Errno](err)
	return errno == syscall.EPIPE || runtime.GOOS == "windows" && (errno == brokenPipe || errno == noData)
}

// complain prints one line on standard error.
func complain(message string) {
	meter.clear()
	fmt.Fprintln(os.Stderr, "termrast:", printable.Text(message))
}

func warn(warnings ...string) {
	for _, warning := range warnings {
		complain("warning: " + warning)
	}
}
