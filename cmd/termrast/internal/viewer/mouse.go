package viewer

import (
	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/terminal"
)

func (v *viewer) mouse(m terminal.Mouse) {
	wheel := map[terminal.MouseAction]terminal.Key{terminal.WheelUp: terminal.KeyUp, terminal.WheelDown: terminal.KeyDown}[m.Action]
	if v.help.key(wheel, v.screen) || v.vp == nil {
		return
	}
	screen := v.screen
	width, height := float64(screen.Width), float64(screen.Height)
	right, down := m.DX*screen.PixelAspect/height, m.DY/height
	switch {
	case m.Action == terminal.WheelUp:
		v.zoom(1)
	case m.Action == terminal.WheelDown:
		v.zoom(-1)
	case m.Action == terminal.Drag && m.Button == terminal.LeftButton && !m.Shift && !m.Ctrl && !m.Alt:
		const degreesPerHeight = 180
		v.camera.turn(right*degreesPerHeight, down*degreesPerHeight, dragTime)
	case m.Action == terminal.Drag:
		v.camera.slide(right, down, dragTime)
	case m.Action == terminal.Click && m.Button == terminal.LeftButton && v.vp.Ruler.Aiming && m.Row < screen.PictureRows:
		v.notice, v.vp.Ruler.Aim = "", viewport.Point{X: m.X / width, Y: m.Y / height}
		v.pickAtAim()
	}
}
