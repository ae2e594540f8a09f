package viewer

import (
	"example.com/termrast/cmd/termrast/internal/stage"
	"example.com/termrast/terminal"
)

func (v *viewer) mouse(m terminal.Mouse) {
	v.painter.stirred = true
	if v.catchUp(); v.help.mouse(m) || v.stage == nil {
		return
	}
	screen := v.app.Screen()
	width, height := float64(screen.Width), float64(screen.Height)
	right, down := m.DX*screen.PixelAspect/height, m.DY/height
	switch {
	case m.Action == terminal.WheelUp:
		v.zoom(1)
	case m.Action == terminal.WheelDown:
		v.zoom(-1)
	case m.Action == terminal.Drag && m.Button == terminal.LeftButton && !m.Shift && !m.Ctrl && !m.Alt:
		const degreesPerHeight = 180
		v.rig.turn(right*degreesPerHeight, down*degreesPerHeight, dragTime)
	case m.Action == terminal.Drag:
		v.rig.slide(right, down, dragTime)
	case m.Action == terminal.Click && m.Button == terminal.LeftButton && v.stage.Ruler.Aiming && m.Row < screen.PictureRows:
		v.notice, v.stage.Ruler.Aim = "", stage.Spot{X: m.X / width, Y: m.Y / height}
		v.pickAtAim()
	}
}
