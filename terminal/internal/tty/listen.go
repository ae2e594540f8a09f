package tty

import (
	"context"
	"os"
	"slices"
	"time"

	"example.com/termrast/terminal/internal/input"
)

// Listen decodes input on another goroutine until the device closes, which it does at the latest when ctx ends.
// It calls gone if the terminal goes away. If typeahead is not nil, that file's input is left unread until a reply comes.
func (d *Device) Listen(ctx context.Context, to input.Listener, typeahead *os.File, gone func()) {
	hear := to.Reply
	to.Reply = func(reply string) {
		if input.IsAttributes(reply) {
			d.pending.done()
		}
		hear(reply)
	}
	d.readDone = make(chan struct{})
	chunks := make(chan []byte)
	unwatch := context.AfterFunc(ctx, d.Close)
	go d.read(chunks, typeahead)
	go func() {
		defer RestoreOnPanic()
		d.decode(chunks, input.NewDecoder(to))
		if !d.isClosing() {
			gone()
		}
		<-d.closing
		unwatch()
	}()
}

func (d *Device) isClosing() bool {
	select {
	case <-d.closing:
		return true
	default:
		return false
	}
}

func (d *Device) read(chunks chan<- []byte, typeahead *os.File) {
	defer close(chunks)
	defer close(d.readDone)
	if typeahead != nil {
		awaitReply(typeahead, d.closing)
	}
	buffer := make([]byte, 1024)
	for !d.isClosing() {
		n, err := d.tty.Read(buffer)
		if err != nil {
			return
		}
		select {
		case chunks <- slices.Clone(buffer[:n]):
		case <-d.closing:
			return
		}
	}
}

func (d *Device) decode(chunks <-chan []byte, decoder *input.Decoder) {
	var timeout <-chan time.Time
	for {
		select {
		case data, open := <-chunks:
			if !open {
				return
			}
			decoder.Feed(data)
		case <-timeout:
			decoder.Flush()
		}
		switch {
		case decoder.Held() == 0:
			timeout = nil
		case decoder.Held() > 1:
			timeout = time.After(time.Second)
		case d.ReplyWait() > 0: // the escape may start a reply that was cut in two
			timeout = time.After(300 * time.Millisecond)
		default:
			timeout = time.After(50 * time.Millisecond)
		}
	}
}
