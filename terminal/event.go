package terminal

// Key is a key press: the character typed ("w", "H", "?") or the key's name in lower case
// ("left", "f1"), after any of "ctrl+", "alt+" and "shift+", in that order.
type Key string

// Some named keys.
const (
	KeyUp         Key = "up"
	KeyDown       Key = "down"
	KeyLeft       Key = "left"
	KeyRight      Key = "right"
	KeyShiftUp    Key = "shift+up"
	KeyShiftDown  Key = "shift+down"
	KeyShiftLeft  Key = "shift+left"
	KeyShiftRight Key = "shift+right"
	KeyPageUp     Key = "pgup"
	KeyPageDown   Key = "pgdn"
	KeyHome       Key = "home"
	KeyEnd        Key = "end"
	KeySpace      Key = "space"
	KeyEnter      Key = "enter"
	KeyTab        Key = "tab"
	KeyBackspace  Key = "backspace"
	KeyEsc        Key = "esc"
	KeyCtrlC      Key = "ctrl+c"
)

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
