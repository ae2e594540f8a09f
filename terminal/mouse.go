package terminal

import "github.com/gdamore/tcell/v2"

// MouseAction is what the mouse did.
type MouseAction uint8

// The actions. A Click follows the Release of a button that was not dragged.
const (
	Press MouseAction = iota
	Drag
	Release
	Click
	WheelUp
	WheelDown
)

// Button is a mouse button.
type Button uint8

// The buttons. The wheel has none.
const (
	NoButton Button = iota
	LeftButton
	MiddleButton
	RightButton
)

// Mouse is one action of the mouse.
type Mouse struct {
	Action MouseAction
	Button Button
	// X and Y are the centre of the cell under the pointer, in pixels of a picture of
	// [Screen.Width] by [Screen.Height]. DX and DY are how far a Drag moved it.
	X, Y, DX, DY     float64
	Column, Row      int
	Shift, Alt, Ctrl bool
}

// mouseTracker turns reports of which buttons are down into presses, drags and clicks.
type mouseTracker struct {
	button  Button // the one that is down
	last    Mouse
	dragged bool
}

// track reports what has happened since the last event. Positions are in cells only.
func (t *mouseTracker) track(event *tcell.EventMouse, report func(Mouse)) {
	m := Mouse{
		Shift: event.Modifiers()&tcell.ModShift != 0,
		Alt:   event.Modifiers()&tcell.ModAlt != 0,
		Ctrl:  event.Modifiers()&tcell.ModCtrl != 0,
	}
	m.Column, m.Row = event.Position()
	emit := func(action MouseAction, button Button) {
		m.Action, m.Button = action, button
		report(m)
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
	moved := m.Column != t.last.Column || m.Row != t.last.Row
	switch {
	case down == NoButton && t.button != NoButton:
		emit(Release, t.button)
		if !t.dragged && !moved {
			emit(Click, t.button)
		}
	case down != t.button:
		t.dragged = false
		emit(Press, down)
	case down != NoButton && moved:
		t.dragged = true
		emit(Drag, down)
	}
	t.button, t.last = down, m
}
