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
