package terminal

import (
	"context"
	"errors"
	"image"
	"os"
	"sync"
	"syscall"
	"time"

	"github.com/gdamore/tcell/v2"

	"example.com/termrast/internal/interrupt"
)

// errGone ends a program whose terminal can no longer be read or written.
var errGone = errors.New("the terminal has gone away")

// device is the controlling terminal in raw mode, from openDevice to close.
// Reading and writing have goroutines of their own, so a stalled terminal stalls nobody.
type device struct {
	tty      tcell.Tty
	borrowed bool   // the caller supplied tty, and closes it
	release  func() // lets a signal end the program
	output   chan chunk
	closing  chan struct{} // tells the reader to stop
	deaf     chan struct{} // closed when it has
	closed   sync.Once
	debt     debt

	mutex    sync.Mutex
	farewell string // undoes what has been done to the screen
	ended    bool
}

type chunk struct {
	data    []byte
	written func(error)
}

// rawDevices holds every open device, for a panic or a stop signal to restore.
var rawDevices sync.Map

// openDevice puts a tty, or the controlling terminal if that is nil, into raw mode until ctx ends or close is called.
// It calls resized, which may be nil, on another goroutine.
func openDevice(ctx context.Context, tty tcell.Tty, resized func()) (*device, error) {
	d := &device{tty: tty, borrowed: tty != nil, output: make(chan chunk, 64), closing: make(chan struct{}), release: interrupt.Delay(ctx)}
	d.debt.paid = make(chan struct{}, 1)
	err := context.Cause(ctx)
	if err == nil && tty == nil {
		d.tty, err = tcell.NewDevTty()
	}
	if err == nil {
		d.tty.NotifyResize(resized) // on Windows this is only safe before Start
		err = d.tty.Start()
	}
	if err != nil {
		d.release()
		return nil, err
	}
	rawDevices.Store(d, nil)
	go func() {
		for c := range d.output {
			if _, err := d.tty.Write(c.data); c.written != nil {
				c.written(err)
			}
		}
	}()
	return d, nil
}

func closeDevices() {
	for d := range rawDevices.Range {
		d.(*device).close()
	}
}

func restoreOnPanic() {
	if cause := recover(); cause != nil {
		closeDevices()
		panic(cause)
	}
}

func (d *device) size() window {
	size, err := d.tty.WindowSize()
	if !d.borrowed {
		size, err = windowSize(d.tty)
	}
	if err != nil || size.Width <= 0 || size.Height <= 0 {
		return window{cells: usualSize}
	}
	return window{image.Pt(size.Width, size.Height), image.Pt(size.PixelWidth, size.PixelHeight)}
}

// write queues data, which must stay untouched until written is called. written may be nil.
func (d *device) write(data []byte, written func(error)) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if !d.ended {
		d.output <- chunk{data, written}
	}
}

func (d *device) ask(q question) {
	d.debt.add(q.wait)
	if q.device == "" {
		d.write([]byte(q.text), nil)
	} else if other, err := os.OpenFile(q.device, os.O_WRONLY|syscall.O_NOCTTY|syscall.O_NONBLOCK, 0); err == nil {
		defer other.Close()
		// A question that is lost goes unanswered.
		_ = other.SetWriteDeadline(time.Now().Add(q.wait))
		_, _ = other.WriteString(q.text)
	}
}

// onClose sets the bytes that close sends.
func (d *device) onClose(farewell string) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.farewell = farewell
}

// close restores the terminal, once the replies that it owes are in: they would
// land on the shell's prompt. Any goroutine may call it, any number of times.
func (d *device) close() {
	d.closed.Do(func() {
		flushed := make(chan struct{})
		d.mutex.Lock()
		d.ended = true
		d.output <- chunk{[]byte(d.farewell), func(error) { close(flushed) }}
		close(d.output)
		d.mutex.Unlock()
		select {
		case <-flushed:
			d.debt.settle(d.deaf)
		case <-time.After(max(patience, d.debt.due())):
		}
		close(d.closing)
		// These fail only on a terminal that has gone, and needs no restoring.
		_ = d.tty.Drain()
		if d.deaf != nil {
			select { // where reads block, one left behind would take the shell's input
			case <-d.deaf:
			case <-time.After(time.Second):
			}
		}
		_ = d.tty.Stop()
		if !d.borrowed {
			_ = d.tty.Close()
		}
		d.release()
		rawDevices.Delete(d)
	})
}
