package terminal

import (
	"context"
	"os"
	"slices"
	"time"
)

// listen decodes input on another goroutine until the device closes, or calls gone.
// Given the terminal as spared, it reads nothing before a reply has come.
func (d *device) listen(ctx context.Context, to listener, spared *os.File, gone func()) {
	hear := to.reply
	to.reply = func(reply string) {
		if isAttributes(reply) {
			d.debt.pay()
		}
		hear(reply)
	}
	d.deaf = make(chan struct{})
	input := make(chan []byte)
	go d.read(input, spared)
	unwatch := context.AfterFunc(ctx, d.close)
	go func() {
		defer restoreOnPanic()
		d.decode(input, newDecoder(to))
		if !d.isClosing() {
			gone()
		}
		<-d.closing
		unwatch()
	}()
}

func (d *device) isClosing() bool {
	select {
	case <-d.closing:
		return true
	default:
		return false
	}
}

func (d *device) read(input chan<- []byte, spared *os.File) {
	defer close(input)
	defer close(d.deaf)
	if spared != nil {
		awaitReply(spared, d.closing)
	}
	buffer := make([]byte, 128) // on Windows, a read lasts until this is full or the input pauses
	for !d.isClosing() {
		n, err := d.tty.Read(buffer)
		if err != nil {
			return
		}
		select {
		case input <- slices.Clone(buffer[:n]):
		case <-d.closing:
			return
		}
	}
}

func (d *device) decode(input <-chan []byte, decoder *decoder) {
	var timeout <-chan time.Time
	for {
		select {
		case data, open := <-input:
			if !open {
				return
			}
			decoder.feed(data)
		case <-timeout:
			decoder.giveUp()
		}
		switch {
		case len(decoder.held) == 0:
			timeout = nil
		case len(decoder.held) > 1:
			timeout = time.After(time.Second)
		case d.debt.due() > 0: // the escape may start a reply that was cut in two
			timeout = time.After(300 * time.Millisecond)
		default:
			timeout = time.After(50 * time.Millisecond)
		}
	}
}
