package terminal

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/gdamore/tcell/v2"
)

// listener receives decoded input. Mouse positions are in cells only.
type listener struct {
	key   func(Key)
	mouse func(Mouse)
	reply func(string)
}

// decoder turns the terminal's bytes into keys, mouse actions and replies.
type decoder struct {
	listener
	held    []byte // an unfinished sequence
	parser  tcell.InputProcessor
	events  chan tcell.Event
	pasting bool
	button  Button // the one that is down
	last    Mouse
	dragged bool
}

func newDecoder(to listener) *decoder {
	// tcell blocks when events is full, and makes at most one of each byte.
	d := &decoder{listener: to, events: make(chan tcell.Event, longestSequence)}
	d.parser = tcell.NewInputProcessor(d.events)
	d.parser.SetSize(math.MaxInt16, math.MaxInt16) // tcell clips the mouse to this, and answers with an event
	<-d.events
	return d
}

func (d *decoder) feed(data []byte) {
	d.held = append(d.held, data...)
	for len(d.held) > 0 {
		kind, size := nextSequence(d.held)
		switch kind {
		case incomplete:
			return
		case keystroke:
			d.keystroke(d.held[:size])
		case reply:
			d.reply(string(d.held[:size]))
		}
		d.held = d.held[size:]
	}
}

// giveUp ends the wait for the rest of a sequence: a lone escape was the Esc key, and one before a character was Alt.
func (d *decoder) giveUp() {
	if len(d.held) > 0 && len(d.held) <= 2 && d.held[0] == esc && utf8.Valid(d.held) {
		d.keystroke(d.held)
	}
	d.held = nil
}

func (d *decoder) keystroke(sequence []byte) {
	text := string(sequence)
	switch {
	case text == "\x1b":
		d.press(KeyEsc)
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

func (d *decoder) parse(sequence string, modifiers tcell.ModMask) {
	d.parser.ScanUTF8([]byte(sequence))
	for len(d.events) > 0 {
		switch event := (<-d.events).(type) {
		case *tcell.EventKey:
			d.press(keyName(event, event.Modifiers()|modifiers))
		case *tcell.EventMouse:
			d.point(event)
		case *tcell.EventPaste:
			d.pasting = event.Start()
		}
	}
}

// press hands on a key. A pasted or dropped path is no string of commands.
func (d *decoder) press(key Key) {
	if key == KeyCtrlC {
		d.pasting = false
	}
	if key != "" && !d.pasting {
		d.key(key)
	}
}

func keyName(event *tcell.EventKey, modifiers tcell.ModMask) Key {
	name := strings.TrimPrefix(strings.ToLower(tcell.KeyNames[event.Key()]), "ctrl-")
	switch {
	case event.Key() == tcell.KeyBacktab:
		name, modifiers = string(KeyTab), modifiers|tcell.ModShift
	case event.Key() == tcell.KeyRune && event.Rune() == ' ':
		name = string(KeySpace)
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
	return Key(name)
}

// point turns tcell's report of which buttons are down into what happened.
func (d *decoder) point(event *tcell.EventMouse) {
	m := Mouse{
		Shift: event.Modifiers()&tcell.ModShift != 0,
		Alt:   event.Modifiers()&tcell.ModAlt != 0,
		Ctrl:  event.Modifiers()&tcell.ModCtrl != 0,
	}
	m.Column, m.Row = event.Position()
	emit := func(action MouseAction, button Button) {
		m.Action, m.Button = action, button
		d.mouse(m)
	}
	var down Button
	switch event.Buttons() {
	case tcell.ButtonPrimary:
		down = LeftButton
	case tcell.ButtonMiddle:
		down = MiddleButton
	case tcell.ButtonSecondary:
		down = RightButton
	case tcell.WheelUp:
		emit(WheelUp, NoButton)
		return
	case tcell.WheelDown:
		emit(WheelDown, NoButton)
		return
	case tcell.WheelLeft, tcell.WheelRight:
		return
	}
	moved := m.Column != d.last.Column || m.Row != d.last.Row
	switch {
	case down == NoButton && d.button != NoButton:
		emit(Release, d.button)
		if !d.dragged && !moved {
			emit(Click, d.button)
		}
	case down != d.button:
		d.dragged = false
		emit(Press, down)
	case down != NoButton && moved:
		d.dragged = true
		emit(Drag, down)
	}
	d.button, d.last = down, m
}
