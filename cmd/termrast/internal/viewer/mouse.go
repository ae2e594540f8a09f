package viewer

import (
	"image"
	"time"

	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/terminal"
)

// doubleClickTime is the longest gap between the two clicks of a double click.
const doubleClickTime = 400 * time.Millisecond

// click is the last click, and the selection that it replaced.
type click struct {
	at       time.Time
	cell     image.Point
	part     int
	emphasis viewport.Emphasis
}

// wheelKey returns the arrow key that a turn of the wheel stands for, or no key.
func wheelKey(m terminal.Mouse) terminal.Key {
	return map[terminal.MouseAction]terminal.Key{terminal.WheelUp: terminal.KeyUp, terminal.WheelDown: terminal.KeyDown}[m.Action]
}

// mouse handles an action that happened at a time.
func (v *viewer) mouse(m terminal.Mouse, at time.Time) {
	v.usedMouse = true
	if v.help.key(wheelKey(m), v.screen) || v.listMouse(m) || v.walkKey(wheelKey(m)) || v.vp == nil {
		return
	}
	const degreesPerHeight = 180
	height := float64(v.screen.Height)
	right, down := m.DX*v.screen.PixelAspect/height, m.DY/height
	plainDrag := m.Action == terminal.Drag && m.Button == terminal.LeftButton && !m.Shift && !m.Ctrl && !m.Alt
	switch {
	case m.Action == terminal.WheelUp:
		v.zoom(1)
	case m.Action == terminal.WheelDown:
		v.zoom(-1)
	case plainDrag && v.camera.walking:
		v.lookAround(-right*walkingFOV, down*walkingFOV, dragTime)
	case plainDrag:
		v.camera.turn(right*degreesPerHeight, down*degreesPerHeight, dragTime)
	case m.Action == terminal.Drag:
		v.camera.slide(right, down, dragTime)
	case m.Action == terminal.Click && m.Button == terminal.LeftButton && m.Row < v.screen.PictureRows:
		v.click(m, at)
	}
}

func (v *viewer) click(m terminal.Mouse, at time.Time) {
	point := viewport.Point{X: m.X / float64(v.screen.Width), Y: m.Y / float64(v.screen.Height)}
	last, cell := v.lastClick, image.Pt(m.Column, m.Row)
	v.notice, v.lastClick = "", click{}
	switch {
	case v.vp.Ruler.Aiming:
		v.vp.Ruler.Aim = point
		v.pickAtAim()
	case cell == last.cell && at.Sub(last.at) < doubleClickTime:
		v.vp.Select(last.part, last.emphasis)
		v.pivot(point)
	default:
		part, emphasis := v.vp.Selected()
		v.lastClick = click{at, cell, part, emphasis}
		if v.vp.Parts.Several() {
			v.selectAt(point)
		}
	}
}
