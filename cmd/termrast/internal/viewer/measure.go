package viewer

import (
	"fmt"
	"slices"
	"strings"

	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/terminal"
)

func (v *viewer) toggleMeasure() {
	if v.vp.Ruler.Aiming {
		v.vp.Ruler = viewport.Ruler{}
		return
	}
	v.vp.Ruler = viewport.Ruler{Aiming: true, Aim: viewport.Point{X: 0.5, Y: 0.5}}
	v.playing, v.camera.spinning = false, false
}

// aim lends the arrow keys to the crosshair while measuring, and reports whether it used the key.
func (v *viewer) aim(key terminal.Key) bool {
	name, far := strings.CutPrefix(string(key), "shift+")
	which := slices.Index([]string{"left", "right", "up", "down"}, name)
	if which < 0 || v.vp == nil || !v.vp.Ruler.Aiming {
		return false
	}
	step := 0.5 / float64(v.screen.PictureRows) // about a cell's width, in heights of the picture
	if far {
		step *= 8
	}
	right, down := direction(which)
	aim := &v.vp.Ruler.Aim
	aim.X, aim.Y = min(max(aim.X+right*step/v.camera.aspect, 0), 1), min(max(aim.Y+down*step, 0), 1)
	return true
}

// pickAtAim sets the first end of the ruler, then the second, then starts again.
func (v *viewer) pickAtAim() {
	ruler := &v.vp.Ruler
	if !ruler.Aiming {
		return
	}
	defer v.busy("picking")()
	v.playing = false
	// The mouse knows only cells, so a vertex within a row's height is taken to be the one meant.
	reach := max(1.1/float64(v.screen.PictureRows), 0.015)
	point, ok := v.vp.Pick(ruler.Aim, v.camera.aspect, reach)
	if !ok {
		v.notice = "no surface there"
		return
	}
	ruler.Ends %= 2
	ruler.Points[ruler.Ends] = point
	ruler.Ends++
}

func (v *viewer) measureStatus() []segment {
	ruler := &v.vp.Ruler
	if !ruler.Aiming {
		return nil
	}
	hint := segment{rank: detail, text: "click, or arrows and Enter; hjkl orbit", short: "click, or arrows and Enter", style: quiet}
	switch ruler.Ends {
	case 0:
		return []segment{{rank: tool, text: "measure: first point", short: "measure"}, hint}
	case 1:
		first, seen := ruler.Points[0], v.camera.goal.Distance()*v.camera.goal.Slope()
		from := fmt.Sprintf("measure: from %s, %s, %s", v.length(first.X, seen), v.length(first.Y, seen), v.length(first.Z, seen))
		return []segment{{rank: tool, text: from, short: "second point"}, hint}
	}
	distance, alongAxes := v.measurement()
	return []segment{{rank: urgent, text: "distance " + distance, short: distance, style: bold}, {rank: tool, text: alongAxes}}
}

// measurement returns the distance between the ruler's two ends, and its parts along the axes.
func (v *viewer) measurement() (distance, alongAxes string) {
	d := v.vp.Ruler.Points[1].Sub(v.vp.Ruler.Points[0]).Abs()
	whole := d.Len()
	alongAxes = fmt.Sprintf("dx %s  dy %s  dz %s", v.length(d.X, whole), v.length(d.Y, whole), v.length(d.Z, whole))
	return v.withUnit(v.length(whole, whole)), alongAxes
}
