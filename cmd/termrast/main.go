// Termrast shows, inspects and exports 3D models in a terminal.
// See docs/usage.md, or run termrast --help.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"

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
	paceCollections()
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
	if err == nil || interrupt.PipeClosed(err) {
		return success
	}
	complain(err.Error())
	if _, ok := errors.AsType[usageError](err); ok {
		fmt.Fprintf(os.Stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
		return wrongCall
	}
	return failure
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
