package viewer

import (
	"math"

	"example.com/termrast/camera"
	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/geom"
	"example.com/termrast/rasterizer"
)

// direction returns the way that a key for left, right, up or down points.
func direction(which int) (right, down float64) {
	d := [...][2]float64{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}[which%4]
	return d[0], d[1]
}

func (v *viewer) orbit(which int) {
	right, down := direction(which)
	v.camera.turn(right*orbitStep, down*orbitStep, stepTime)
}

func (v *viewer) pan(which int) {
	right, down := direction(which)
	v.camera.slide(right*panStep, down*panStep, stepTime)
}

func (v *viewer) zoom(steps float64) { v.camera.zoom(v.vp, math.Pow(zoomStep, steps)) }

func (v *viewer) fitEverything() { v.camera.fitTo(v.vp, (*viewport.Viewport).FullOutline) }

func (v *viewer) reset() {
	v.camera.spinning = false
	v.camera.reset(v.vp)
	v.walkFromFileCamera()
}

func (v *viewer) toggleOrtho() {
	if v.camera.walking {
		v.toggleWalk()
	}
	v.settings.Ortho = !v.camera.goal.Ortho
	v.camera.goal.Ortho = v.settings.Ortho
	v.camera.refit(v.vp)
}

// nextUp goes through y, z and x, and then their opposites.
func (v *viewer) nextUp() {
	v.settings.Up = new((v.vp.Up() + 1) % (geom.NegX + 1))
	v.camera.look(v.vp, camera.ThreeQuarter, camera.ThreeQuarter)
	v.notice = v.vp.Up().String() + " is up"
}

func (v *viewer) toggleMode(mode rasterizer.Mode) {
	if v.settings.Mode == mode {
		mode = rasterizer.Fill
	}
	v.settings.Mode = mode
}

func (v *viewer) nextShading() {
	v.settings.Shading = (v.settings.Shading + 1) % (viewport.Metalness + 1)
	if v.settings.Shading == viewport.Smooth {
		v.notice = viewport.Smooth.String() // the others stand in the status line anyway
	}
}

func (v *viewer) toggleTextures() {
	textures := !v.settings.NoTextures
	v.toggle("textures", &textures)
	v.settings.NoTextures = !textures
}

func (v *viewer) toggle(name string, on *bool) {
	*on = !*on
	if *on {
		v.notice = name + " on"
	} else {
		v.notice = name + " off"
	}
}

// back closes what was opened last, and quits if nothing is open.
func (v *viewer) back() {
	switch {
	case v.help.open:
		v.help.open = false
	case v.vp != nil && v.vp.Ruler.Aiming:
		v.toggleMeasure()
	case v.vp != nil && v.facts.open:
		v.facts.open = false
	case v.selected() != viewport.NoPart:
		v.vp.Select(viewport.NoPart, viewport.Plain)
	case v.vp != nil && v.camera.walking:
		v.toggleWalk()
	default:
		v.quit(nil)
	}
}

func (v *viewer) quitAndPrint() {
	v.printView.Store(true)
	v.quit(nil)
}
