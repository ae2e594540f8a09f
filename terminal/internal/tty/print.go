package tty

import (
	"context"
	"io"
	"os"

	"golang.org/x/term"

	"example.com/termrast/internal/interrupt"
)

// Print writes data to a terminal, a pipe or a file. A signal that ends ctx waits until the terminal has it all, since
// a picture that is cut short can hang one. A closed pipe is taken for a reader that has seen enough.
func Print(ctx context.Context, w io.Writer, data []byte) error {
	if File(w) != nil {
		defer interrupt.Delay(ctx)()
	}
	if err := context.Cause(ctx); err != nil {
		return err
	}
	defer prepareOutput(w)()
	_, err := w.Write(data)
	if interrupt.PipeClosed(err) {
		return nil
	}
	return err
}

// File returns w if it is a terminal, or nil.
func File(w io.Writer) *os.File {
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return file
	}
	return nil
}
