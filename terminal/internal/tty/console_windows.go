package tty

import (
	"errors"
	"io"
	"os"
	"unsafe"

	"github.com/gdamore/tcell/v2"
	"golang.org/x/sys/windows"
	"golang.org/x/term"

	"example.com/termrast/terminal/internal/input"
)

var (
	kernel32         = windows.NewLazySystemDLL("kernel32.dll")
	readConsoleInput = kernel32.NewProc("ReadConsoleInputW")
	peekConsoleInput = kernel32.NewProc("PeekConsoleInputW")
)

// console is the Windows console as a [tcell.Tty]. [input.ConsoleReader] says why tcell's own will not do.
type console struct {
	input.ConsoleReader
	in, out         *os.File
	inMode, outMode uint32         // as they were found
	drained         windows.Handle // an event that ends Read
}

func openControlling() (tcell.Tty, error) {
	in, inErr := os.OpenFile("CONIN$", os.O_RDWR, 0)
	out, outErr := os.OpenFile("CONOUT$", os.O_RDWR, 0)
	drained, eventErr := windows.CreateEvent(nil, 1, 0, nil)
	c := &console{in: in, out: out, inMode: consoleMode(in), outMode: consoleMode(out), drained: drained}
	c.Next = c.nextRecords
	if err := errors.Join(inErr, outErr, eventErr); err != nil {
		_ = c.Close()
		return nil, err
	}
	return c, nil
}

func (c *console) Start() error {
	const (
		rawIn  = windows.ENABLE_VIRTUAL_TERMINAL_INPUT | windows.ENABLE_WINDOW_INPUT | windows.ENABLE_EXTENDED_FLAGS
		rawOut = windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING | windows.ENABLE_PROCESSED_OUTPUT | windows.DISABLE_NEWLINE_AUTO_RETURN
	)
	err := errors.Join(setConsoleMode(c.in, rawIn), setConsoleMode(c.out, rawOut))
	if err != nil { // the legacy console has no escape sequences
		_ = c.Stop()
	}
	return err
}

func (c *console) Stop() error {
	return errors.Join(setConsoleMode(c.in, c.inMode), setConsoleMode(c.out, c.outMode))
}

func (c *console) Close() error {
	return errors.Join(c.in.Close(), c.out.Close(), windows.CloseHandle(c.drained))
}

func (c *console) Drain() error                   { return windows.SetEvent(c.drained) }
func (c *console) NotifyResize(resized func())    { c.Resized = resized }
func (c *console) Write(data []byte) (int, error) { return c.out.Write(data) }

func (c *console) WindowSize() (size tcell.WindowSize, err error) {
	size.Width, size.Height, err = term.GetSize(int(c.out.Fd()))
	return size, err
}

func (c *console) nextRecords() ([]input.ConsoleRecord, error) {
	woken, err := windows.WaitForMultipleObjects([]windows.Handle{c.drained, windows.Handle(c.in.Fd())}, false, windows.INFINITE)
	if err != nil || woken == windows.WAIT_OBJECT_0 {
		return nil, io.EOF
	}
	// The console can be signalled with no record waiting, and a read would then block past Drain.
	waiting, err := consoleRecords(peekConsoleInput, c.in)
	if len(waiting) == 0 {
		return nil, err
	}
	return consoleRecords(readConsoleInput, c.in)
}

// Unread returns how many typed characters wait in the console.
func Unread(*os.File) (n int) {
	in, err := os.OpenFile("CONIN$", os.O_RDWR, 0)
	if err != nil {
		return 0
	}
	defer in.Close()
	waiting, _ := consoleRecords(peekConsoleInput, in)
	for _, record := range waiting {
		if record.Kind == input.ConsoleKey && record.Down != 0 && record.Char != 0 {
			n++
		}
	}
	return n
}

// consoleRecords reads or peeks at the console's input.
func consoleRecords(call *windows.LazyProc, in *os.File) ([]input.ConsoleRecord, error) {
	records, count := make([]input.ConsoleRecord, 128), uint32(0)
	ok, _, err := call.Call(in.Fd(), uintptr(unsafe.Pointer(&records[0])), uintptr(len(records)), uintptr(unsafe.Pointer(&count)))
	if ok == 0 {
		return nil, err
	}
	return records[:count], nil
}

func consoleMode(file *os.File) (mode uint32) {
	_ = windows.GetConsoleMode(windows.Handle(file.Fd()), &mode) // setting a mode then fails too
	return mode
}

func setConsoleMode(file *os.File, mode uint32) error {
	return windows.SetConsoleMode(windows.Handle(file.Fd()), mode)
}
