package viewer

import (
	"cmp"
	"math"
	"slices"
	"time"

	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
	"example.com/termrast/terminal"
)

const (
	// walkingFOV is wide enough to see the walls of a room, in degrees.
	walkingFOV = 60
	// turnStep is how far a key turns the head, in degrees.
	turnStep = 6
)

// gait suits walking to the scale of a model. Its lengths are in the model's units.
type gait struct{ eyeHeight, stride float64 }

// gaitFor takes a model to be a building or a landscape if some usual unit makes it as tall as one.
func gaitFor(size geom.Vec3, up geom.Axis, unit string) gait {
	const eyeMetres, lowest, tallest = 1.6, 2.2, 60
	height := size.Dot(up.Abs().Vec())
	eye := cmp.Or(height/5, size.Len()/50, 1)
	stated := 1 / scene.Metres(unit)
	for _, perMetre := range [...]float64{stated, 1, 100, 1000} {
		if metres := height / perMetre; metres >= lowest && (metres <= tallest || perMetre == stated) {
			eye = eyeMetres * perMetre
			break
		}
	}
	return gait{eye, max(eye/6, size.Len()/300)}
}

func (v *viewer) toggleWalk() {
	if !v.camera.walking {
		v.startWalking()
		if v.settings.FOV == 0 {
			v.camera.goal.FOV = max(v.camera.goal.FOV, walkingFOV)
		}
		return
	}
	v.camera.walking = false
	if !v.orbitAbout(viewport.Point{X: 0.5, Y: 0.5}) {
		c := v.camera.goal
		v.camera.ease(c.Focus(max(v.vp.Subject().Center().Sub(c.Eye).Len(), 4*v.gait.eyeHeight)), 0)
	}
}

// startWalking leaves an eye that is inside the model where it is. From outside, it goes to the ground before the side that it sees.
func (v *viewer) startWalking() {
	box, up, c := v.vp.Subject(), v.vp.Up().Vec(), v.camera.goal
	v.gait = gaitFor(box.Size(), v.vp.Up(), v.vp.File.Scene.Unit)
	c.Up, c.Ortho, v.settings.Ortho = up, false, false
	within := viewTime
	if box.Contains(c.Eye) {
		within = 0
	} else {
		_, pitch := c.Angles()
		c = c.Orbit(0, -pitch)
		_, _, back := c.Basis()
		half := box.Size().Scale(0.5)
		toSide := math.Inf(1)
		for axis := range geom.Axis(3) {
			if along := math.Abs(back.Dot(axis.Vec())); along > 1e-6 {
				toSide = min(toSide, half.Dot(axis.Vec())/along)
			}
		}
		middle := box.Center().Sub(up.Scale(math.Abs(half.Dot(up))))
		c.Target = middle.Add(up.Scale(v.gait.eyeHeight + v.landHeight(middle.Add(back.Scale(toSide-v.gait.stride/2)), middle)))
		c.Eye = c.Target.Add(back.Scale(toSide + 3*v.gait.eyeHeight))
	}
	v.camera.walking, v.camera.spinning, v.camera.fit = true, false, nil
	v.camera.ease(c.Focus(v.gait.eyeHeight), within)
}

// landHeight returns how high a landscape begins on a way across the bottom of its box, or 0 for any other model.
// A landscape is wider than it is tall, and mostly a single sheet with no wall under it.
func (v *viewer) landHeight(from, to geom.Vec3) float64 {
	const samples = 8
	size, axis, eye := v.vp.Subject().Size(), v.vp.Up().Abs(), v.gait.eyeHeight
	up, height := v.vp.Up().Vec(), size.Dot(axis.Vec())
	if min(size.Dot(axis.Next().Vec()), size.Dot(axis.Next().Next().Vec())) < 2*height {
		return 0
	}
	defer v.busy("picking")()
	level := geom.Ray{Origin: from.Add(up.Scale(eye)), Direction: to.Sub(from).Unit()}
	level.Origin = level.At(-v.gait.stride)
	if ahead, found := v.vp.Distance(level); found {
		// Just past a wall, there is a roof well overhead. Just past a slope, there is none.
		if rise, roofed := v.vp.Distance(geom.Ray{Origin: level.At(ahead + eye/4), Direction: up}); roofed && rise > eye/4 {
			return 0
		}
	}
	var sheet []float64
	for i := range samples {
		at := from.Lerp(to, float64(i)/samples)
		rise, found := v.feel(at.Sub(up.Scale(eye)), up)
		drop, _ := v.feel(at.Add(up.Scale(height+eye)), up.Scale(-1))
		if found && height+2*eye-rise-drop < eye/2 {
			sheet = append(sheet, rise-eye)
		}
	}
	if len(sheet) < samples/2 {
		return 0
	}
	return sheet[0]
}

// feel returns how far it is to the ground one way. Its ray is thick, to find the points of a scan.
func (v *viewer) feel(from, way geom.Vec3) (float64, bool) {
	return v.vp.Distance(geom.Ray{Origin: from, Direction: way, Radius: max(v.gait.eyeHeight, v.gait.stride) / 2})
}

// walkFromFileCamera starts walking if one of the file's cameras is inside the model, where an orbit would lead through the walls.
func (v *viewer) walkFromFileCamera() {
	if c := v.camera.goal; v.settings.Camera != "" && !c.Ortho && v.vp.Subject().Contains(c.Eye) {
		v.startWalking()
	}
}

// walkKey gives the keys that move the camera their meaning on foot, and reports whether it used the key.
func (v *viewer) walkKey(key terminal.Key) bool {
	if !v.camera.walking || v.vp == nil {
		return false
	}
	switch key {
	case terminal.KeyUp:
		v.walk(0, 0, 1)
	case terminal.KeyDown:
		v.walk(0, 0, -1)
	case terminal.KeyShiftLeft, "H":
		v.walk(-1, 0, 0)
	case terminal.KeyShiftRight, "L":
		v.walk(1, 0, 0)
	case terminal.KeyShiftUp, "K":
		v.walk(0, 1, 0)
	case terminal.KeyShiftDown, "J":
		v.walk(0, -1, 0)
	case terminal.KeyLeft, "h":
		v.lookAround(-turnStep, 0, stepTime)
	case terminal.KeyRight, "l":
		v.lookAround(turnStep, 0, stepTime)
	case "k":
		v.lookAround(0, turnStep, stepTime)
	case "j":
		v.lookAround(0, -turnStep, stepTime)
	case "+", "=":
		v.gait.stride = min(2*v.gait.stride, max(v.vp.Bounds().Size().Len(), v.gait.eyeHeight))
	case "-", "_":
		v.gait.stride = max(v.gait.stride/2, v.gait.eyeHeight/1000)
	default:
		return false
	}
	return true
}

func (v *viewer) lookAround(right, up float64, within time.Duration) {
	v.camera.ease(v.camera.goal.Turn(right, up), within)
}

// walk moves by strides. Walls do not stop it, but the eye keeps its height over stairs and slopes.
func (v *viewer) walk(right, up, ahead float64) {
	g := v.gait
	c := v.camera.goal.Walk(right*g.stride, up*g.stride, ahead*g.stride)
	if up == 0 {
		defer v.busy("picking")()
		highestStep := max(0.6*g.eyeHeight, 0.9*g.stride)
		// A long stride uphill may end under the ground. The floor under the eye comes first, or a ceiling would pass for it.
		for _, above := range slices.Compact([]float64{0, max(highestStep-g.eyeHeight, 0)}) {
			drop, found := v.feel(c.Eye.Add(c.Up.Scale(above)), c.Up.Scale(-1))
			if step := g.eyeHeight + above - drop; found && math.Abs(step) < highestStep {
				c = c.Walk(0, step, 0)
				break
			}
		}
	}
	v.camera.ease(c, stepTime)
}

// orbitAbout makes the place on the model at a point of the picture the centre of orbits, and reports whether there is one.
func (v *viewer) orbitAbout(at viewport.Point) bool {
	defer v.busy("picking")()
	c := v.camera.goal
	_, place, found := v.vp.PickPart(at, v.camera.aspect)
	if !found || place == c.Eye {
		return false
	}
	if c.Ortho { // turning the eye would change the scale
		c.Eye = c.Eye.Add(place.Sub(c.Target))
	}
	c.Target = place
	v.camera.walking, v.camera.fit = false, nil
	v.camera.ease(c, viewTime)
	return true
}

// pivot is [viewer.orbitAbout] with a word to the user.
func (v *viewer) pivot(at viewport.Point) {
	v.notice = "no surface there"
	if v.orbitAbout(at) {
		v.notice = "turning about that point"
	}
}

// pivotAtAim takes the point under the crosshair if there is one, and otherwise the middle of the picture.
func (v *viewer) pivotAtAim() {
	at, ruler := viewport.Point{X: 0.5, Y: 0.5}, &v.vp.Ruler
	if ruler.Aiming {
		at, ruler.Aim = ruler.Aim, at
	}
	v.vp.Camera = v.camera.goal
	v.pivot(at)
}

func (v *viewer) walkStatus() []segment {
	if !v.camera.walking {
		if c := v.camera.goal; v.camera.fit == nil && !c.Ortho && v.vp.Subject().Contains(c.Eye) { // an orbit may lead through a wall
			return []segment{{rank: detail, text: "F walks", style: quiet}}
		}
		return nil
	}
	return []segment{
		{rank: tool, text: "walking", style: bold},
		{rank: state, text: "arrows move  jk look  F stops", short: "F stops", style: quiet},
		{rank: detail, text: "+ - stride " + v.withUnit(roughly(v.gait.stride, 3)), style: quiet},
	}
}
