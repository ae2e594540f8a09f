// Package tty holds a terminal in raw mode, and restores it however the program ends.
package tty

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
	"example.com/termrast/terminal/internal/detect"
	"example.com/termrast/terminal/internal/input"
)

// ErrGone ends a program whose terminal cannot be read or written any more.
var ErrGone = errors.New("the terminal has gone away")

// Device is a terminal in raw mode, from Open to Close.
// Reading and writing have goroutines of their own, so a stalled terminal stalls nobody.
type Device struct {
	tty      tcell.Tty
	borrowed bool   // the caller supplied tty, and closes it
	release  func() // lets a signal end the program
	output   chan chunk
	closing  chan struct{} // tells the reader to stop
	readDone chan struct{} // closed when it has; nil before Listen
	closed   sync.Once
	pending  pendingReplies

	mutex   sync.Mutex
	cleanUp string // undoes what has been done to the screen
	ended   bool
}

type chunk struct {
	data    []byte
	written func(error)
}

// openDevices holds every open device, for a panic or a stop signal to restore.
var openDevices sync.Map

// Open puts a tty into raw mode, or the controlling terminal if that is nil. A signal that ends ctx
// waits for Close. resized, which may be nil, is called on another goroutine.
func Open(ctx context.Context, tty tcell.Tty, resized func()) (*Device, error) {
	d := &Device{tty: tty, borrowed: tty != nil, output: make(chan chunk, 64), closing: make(chan struct{})}
	d.pending.arrived = make(chan struct{}, 1)
	d.release = interrupt.Delay(ctx)
	err := context.Cause(ctx)
	if err == nil && tty == nil {
		d.tty, err = openControlling()
	}
	if err == nil {
		d.tty.NotifyResize(resized)
		err = d.tty.Start()
	}
	if err != nil {
		d.release()
		return nil, err
	}
	openDevices.Store(d, nil)
	go func() {
		for c := range d.output {
			_, err := d.tty.Write(c.data)
			if c.written != nil {
				c.written(err)
			}
		}
	}()
	return d, nil
}

func closeAll() {
	for d := range openDevices.Range {
		d.(*Device).Close()
	}
}

// RestoreOnPanic, when deferred, closes every device before a panic goes on.
func RestoreOnPanic() {
	cause := recover()
	if cause != nil {
		closeAll()
		panic(cause)
	}
}

// Size returns the terminal's size, or the default if it has none.
func (d *Device) Size() detect.Window {
	size, err := d.tty.WindowSize()
	if err != nil || size.Width <= 0 || size.Height <= 0 {
		return detect.Window{Cells: detect.DefaultSize}
	}
	return detect.Window{Cells: image.Pt(size.Width, size.Height), Pixels: image.Pt(size.PixelWidth, size.PixelHeight)}
}

// Write queues data, which must stay untouched until written is called. written may be nil.
func (d *Device) Write(data []byte, written func(error)) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if !d.ended {
		d.output <- chunk{data, written}
	}
}

// Expect notes a DA1 query whose reply is worth the given wait.
func (d *Device) Expect(wait time.Duration) { d.pending.add(wait) }

// ReplyWait returns how much longer replies are worth waiting for, or 0 if none is expected.
func (d *Device) ReplyWait() time.Duration { return d.pending.remaining() }

// Ask sends a round of questions.
func (d *Device) Ask(q detect.Question) {
	d.Expect(q.Wait)
	if q.Device == "" {
		d.Write([]byte(q.Text), nil)
		return
	}
	// A question that is lost goes unanswered.
	other, err := os.OpenFile(q.Device, os.O_WRONLY|syscall.O_NOCTTY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return
	}
	defer other.Close()
	_ = other.SetWriteDeadline(time.Now().Add(q.Wait))
	_, _ = other.WriteString(q.Text)
}

// OnClose sets the bytes that Close sends.
func (d *Device) OnClose(cleanUp string) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.cleanUp = cleanUp
}

// Close restores the terminal. It first lets queued writes finish, so that no sequence is cut, and waits for
// pending replies, which would land on the shell's prompt. Any goroutine may call it, any number of times.
func (d *Device) Close() {
	d.closed.Do(func() {
		flushed := make(chan struct{})
		d.mutex.Lock()
		d.ended = true
		d.output <- chunk{[]byte(d.cleanUp), func(error) { close(flushed) }}
		close(d.output)
		d.mutex.Unlock()
		select {
		case <-flushed:
			d.pending.await(d.readDone)
		case <-time.After(max(input.ReplyTimeout, d.ReplyWait())):
		}
		close(d.closing)
		// These fail only on a terminal that has gone, and needs no restoring.
		_ = d.tty.Drain()
		if d.readDone != nil {
			select { // where reads block, one left behind would take the shell's input
			case <-d.readDone:
			case <-time.After(time.Second):
			}
		}
		_ = d.tty.Stop()
		if !d.borrowed {
			_ = d.tty.Close()
		}
		openDevices.Delete(d)
		d.release()
	})
}
