package terminal

import (
	"example.com/termrast/internal/printable"
	"example.com/termrast/terminal/internal/detect"
)

const (
	plainStyle  = "\x1b[m"
	clearScreen = "\x1b[H\x1b[2J"
	beginUpdate = "\x1b[?2026h"
	endUpdate   = "\x1b[?2026l"
	mouseOn     = "\x1b[?1000h\x1b[?1002h\x1b[?1006h"
	mouseOff    = "\x1b[?1006l\x1b[?1002l\x1b[?1000l"
)

// modes returns the bytes that take the screen over, and those that give it back.
// Like the encoders it takes ECMA-48 for granted, so an unknown TERM is no obstacle.
func modes(env detect.Environment, mouse bool) (enter, leave string) {
	set := func(on, off string) { enter, leave = enter+on, off+leave }
	if !env.Hardware() {
		set("\x1b[?1049h", "\x1b[?1049l") // the alternate screen
		set("\x1b[?25l", "\x1b[?25h")     // no cursor
	}
	set(plainStyle+clearScreen, plainStyle+clearScreen)
	set("\x1b[?7l", "\x1b[?7h") // no wrapping, should the window shrink under a frame
	if env.Primitive() {
		return enter, leave
	}
	set("\x1b[22;2t", "\x1b[23;2t")   // the title is saved
	set("\x1b[?2004h", "\x1b[?2004l") // pastes are marked
	if env.TmuxPane != "" {
		set("\x1b[?1004h", "\x1b[?1004l") // focus is reported
	}
	if mouse {
		set(mouseOn, mouseOff)
	}
	return enter, leave
}

func setTitle(title string) string { return "\x1b]2;" + printable.Text(title) + "\a" }
