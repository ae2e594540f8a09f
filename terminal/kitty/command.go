package kitty

import (
	"encoding/base64"
	"image"
	"strconv"

	"example.com/termrast/framebuffer"
)

// chunkSize is the most data in one command: 4,096 bytes in base64.
const chunkSize = 4096 / 4 * 3

// begin starts the control data of a command that sends a picture and shows it in so many cells.
func (e *Encoder) begin(columns, rows int) {
	e.control = append(e.control[:0], "a=T,q=2"...)
	e.set('c', columns)
	e.set('r', rows)
}

func (e *Encoder) set(key byte, value int) {
	e.control = strconv.AppendInt(append(e.control, ',', key, '='), int64(value), 10)
}

// appendPicture ends the command that begin started, with a part of the picture as its data.
func (e *Encoder) appendPicture(dst []byte, picture *framebuffer.Buffer, part image.Rectangle) []byte {
	data, depth, compressed := e.pixels.pack(picture, part)
	e.set('f', depth)
	e.set('s', part.Dx())
	e.set('v', part.Dy())
	if compressed {
		e.control = append(e.control, ",o=z"...)
	}
	for ; len(data) > chunkSize; data = data[chunkSize:] {
		e.set('m', 1)
		dst = e.appendCommand(dst, data[:chunkSize])
		e.control = append(e.control[:0], "q=2"...)
	}
	e.set('m', 0)
	return e.appendCommand(dst, data)
}

func (e *Encoder) appendCommand(dst, data []byte) []byte {
	start, end := "\x1b_G", "\x1b\\"
	if e.Tmux {
		start, end = "\x1bPtmux;\x1b\x1b_G", "\x1b\x1b\\\x1b\\"
	}
	dst = append(append(dst, start...), e.control...)
	if len(data) > 0 {
		dst = base64.StdEncoding.AppendEncode(append(dst, ';'), data)
	}
	return append(dst, end...)
}
