// Package input turns the bytes that a terminal sends into keys, mouse reports and replies to queries.
//
// The bytes are first cut into whole sequences, by the grammar of ECMA-48. Replies are handed on as they are,
// and only keystrokes go to tcell's parser, so it never holds half a sequence or takes a reply for keys.
package input

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/gdamore/tcell/v2"
)

// Listener receives decoded input. Keys are named as package terminal describes.
type Listener struct {
	Key   func(name string)
	Mouse func(*tcell.EventMouse)
	Reply func(string)
}

// Decoder turns the terminal's bytes into keys, mouse actions and replies.
type Decoder struct {
	Listener
	held    []byte // an unfinished sequence
	parser  tcell.InputProcessor
	events  chan tcell.Event
	pasting bool
}

// NewDecoder returns a decoder that calls the listener from Feed and Flush.
func NewDecoder(to Listener) *Decoder {
	// tcell blocks when events is full, and makes at most one of each byte.
	d := &Decoder{Listener: to, events: make(chan tcell.Event, longestSequence)}
	d.parser = tcell.NewInputProcessor(d.events)
	d.parser.SetSize(math.MaxInt16, math.MaxInt16) // tcell clips the mouse to this, and answers with an event
	<-d.events
	return d
}

// Held returns the length of the unfinished sequence that waits for more input.
func (d *Decoder) Held() int { return len(d.held) }

// Feed decodes the next bytes.
func (d *Decoder) Feed(data []byte) {
	d.held = append(d.held, data...)
	for len(d.held) > 0 {
		kind, size := nextSequence(d.held)
		switch kind {
		case incomplete:
			return
		case keystroke:
			d.keystroke(d.held[:size])
		case reply:
			d.Reply(string(d.held[:size]))
		}
		d.held = d.held[size:]
	}
}

// Flush ends the wait for the rest of a sequence: a lone escape was the Esc key, and one before a character was Alt.
func (d *Decoder) Flush() {
	if len(d.held) > 0 && len(d.held) <= 2 && d.held[0] == esc && utf8.Valid(d.held) {
		d.keystroke(d.held)
	}
	d.held = nil
}

func (d *Decoder) keystroke(sequence []byte) {
	text := string(sequence)
	switch {
	case text == "\x1b":
		d.press("esc")
	case text == "\x1b\t": // the Linux console's Shift-Tab
		d.press("shift+tab")
	case text[0] == esc && utf8.RuneCountInString(text) == 2:
		d.parse(text[1:], tcell.ModAlt)
	case strings.HasPrefix(text, "\x1b[M"):
		d.parse(fmt.Sprintf("\x1b[<%d;%d;%dM", text[3]-' ', text[4]-' ', text[5]-' '), 0)
	default:
		d.parse(text, 0)
	}
}

func (d *Decoder) parse(sequence string, modifiers tcell.ModMask) {
	d.parser.ScanUTF8([]byte(sequence))
	for len(d.events) > 0 {
		switch event := (<-d.events).(type) {
		case *tcell.EventKey:
			d.press(keyName(event, event.Modifiers()|modifiers))
		case *tcell.EventMouse:
			d.Mouse(event)
		case *tcell.EventPaste:
			d.pasting = event.Start()
		}
	}
}

// press hands on a key. A pasted or dropped path is no string of commands.
func (d *Decoder) press(key string) {
	if key == "ctrl+c" {
		d.pasting = false
	}
	if key != "" && !d.pasting {
		d.Key(key)
	}
}

func keyName(event *tcell.EventKey, modifiers tcell.ModMask) string {
	name := strings.TrimPrefix(strings.ToLower(tcell.KeyNames[event.Key()]), "ctrl-")
	switch {
	case event.Key() == tcell.KeyBacktab:
		name, modifiers = "tab", modifiers|tcell.ModShift
	case event.Key() == tcell.KeyRune && event.Rune() == ' ':
		name = "space"
	case event.Key() == tcell.KeyRune:
		name = string(event.Rune())
	case name == "":
		return ""
	}
	if modifiers&tcell.ModShift != 0 {
		name = "shift+" + name
	}
	if modifiers&tcell.ModAlt != 0 {
		name = "alt+" + name
	}
	if modifiers&tcell.ModCtrl != 0 {
		name = "ctrl+" + name
	}
	return name
}
