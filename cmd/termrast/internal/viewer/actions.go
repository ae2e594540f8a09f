package viewer

import (
	"math"

	"example.com/termrast/camera"
	"example.com/termrast/cmd/termrast/internal/stage"
	"example.com/termrast/rasterizer"
)

// direction returns the way that a key for left, right, up or down points.
func direction(which int) (right, down float64) {
	d := [...][2]float64{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}[which%4]
	return d[0], d[1]
}

func (v *viewer) orbit(which int) {
	right, down := direction(which)
	v.rig.turn(right*orbitStep, down*orbitStep, stepTime)
}

func (v *viewer) pan(which int) {
	right, down := direction(which)
	v.rig.slide(right*panStep, down*panStep, stepTime)
}

func (v *viewer) zoom(steps float64) { v.rig.zoom(v.stage, math.Pow(zoomStep, steps)) }

func (v *viewer) reset() {
	v.rig.spinning = false
	v.rig.reset(v.stage)
}

func (v *viewer) toggleOrtho() {
	v.settings.Ortho = !v.settings.Ortho
	v.rig.goal.Ortho = v.settings.Ortho
	v.rig.refit(v.stage)
}

func (v *viewer) nextUp() {
	v.settings.Up = new(v.stage.Up().Next())
	v.rig.look(v.stage, camera.ThreeQuarter, camera.ThreeQuarter)
	v.notice = v.stage.Up().String() + " is up"
}

func (v *viewer) toggleMode(which int) {
	mode := [...]rasterizer.Mode{rasterizer.Wire, rasterizer.Points}[which]
	if v.settings.Mode == mode {
		mode = rasterizer.Fill
	}
	v.settings.Mode = mode
}

func (v *viewer) nextShading() {
	if v.settings.Shading = (v.settings.Shading + 1) % (rasterizer.Normals + 1); v.settings.Shading == rasterizer.Smooth {
		v.notice = stage.ShadingName(rasterizer.Smooth) // the others stand in the status line anyway
	}
}

func (v *viewer) toggleTextures() {
	textures := !v.settings.NoTextures
	v.toggle("textures", &textures)
	v.settings.NoTextures = !textures
}

func (v *viewer) toggle(name string, on *bool) {
	if *on = !*on; *on {
		v.notice = name + " on"
	} else {
		v.notice = name + " off"
	}
}

// quit lets Esc close what is open first.
func (v *viewer) quit(which int) {
	switch esc := which == 1; {
	case esc && v.help.open:
		v.help.open = false
	case esc && v.stage != nil && v.stage.Ruler.Aiming:
		v.toggleMeasure()
	case esc && v.stage != nil && v.factsOpen:
		v.factsOpen = false
	default:
		v.app.Quit(nil)
	}
}
