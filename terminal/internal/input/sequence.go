package input

import (
	"bytes"
	"unicode/utf8"
)

const esc = '\x1b'

// sequenceKind tells who sent a piece of input: the user, or the terminal itself.
type sequenceKind uint8

const (
	incomplete sequenceKind = iota
	keystroke               // a key or the mouse
	reply
	noise
)

// longestSequence bounds what is held back while waiting for a sequence's end.
const longestSequence = 1024

// nextSequence classifies the start of data, which is not empty, and returns its length.
// tcell would turn most replies into keys, so they are taken out before it sees them.
func nextSequence(data []byte) (sequenceKind, int) {
	switch {
	case data[0] != esc:
		return character(data, 0)
	case len(data) == 1:
		return incomplete, 0
	}
	switch data[1] {
	case esc:
		return keystroke, 1
	case '[':
		return controlSequence(data)
	case 'O':
		return character(data, 2)
	case 'P', ']', '_':
		return controlString(data)
	case '\\':
		return noise, 2
	}
	return character(data, 1)
}

// character ends a keystroke with the character at data[at].
func character(data []byte, at int) (sequenceKind, int) {
	if !utf8.FullRune(data[at:]) {
		return incomplete, 0
	}
	r, size := utf8.DecodeRune(data[at:])
	switch r {
	case esc:
		return noise, at
	case utf8.RuneError:
		return noise, at + size
	}
	return keystroke, at + size
}

func controlSequence(data []byte) (sequenceKind, int) {
	end := 2
	for end < min(len(data), longestSequence) && data[end] >= ' ' && data[end] < '@' {
		end++
	}
	switch {
	case end == longestSequence:
		return noise, end
	case end == len(data):
		return incomplete, 0
	case data[end] < '@' || data[end] > '~':
		return noise, end
	case end == 2 && data[end] == '[': // a function key of the Linux console
		return character(data, 3)
	case data[end] == '[': // tcell would wait for the rest of such a key
		return noise, end + 1
	case end == 2 && data[end] == 'M': // an X10 mouse report: three bytes follow
		if len(data) < 6 {
			return incomplete, 0
		}
		return keystroke, 6
	case string(data[:end+1]) == FocusGained,
		bytes.IndexByte([]byte("?>="), data[2]) >= 0 || bytes.IndexByte([]byte("tny_"), data[end]) >= 0:
		return reply, end + 1
	}
	return keystroke, end + 1
}

// controlString finds the end of a DCS, OSC or APC string.
func controlString(data []byte) (sequenceKind, int) {
	for i := 2; i < min(len(data), longestSequence); i++ {
		switch {
		case data[i] == '\a':
			return reply, i + 1
		case data[i] == esc && i+1 == len(data):
			return incomplete, 0
		case data[i] == esc && data[i+1] == '\\':
			return reply, i + 2
		case data[i] < ' ':
			return noise, i
		}
	}
	if len(data) >= longestSequence {
		return noise, longestSequence
	}
	return incomplete, 0
}
