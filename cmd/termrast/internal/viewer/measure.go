package viewer

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/termrast/cmd/termrast/internal/stage"
	"example.com/termrast/terminal"
)

func (v *viewer) toggleMeasure() {
	if v.stage.Ruler.Aiming {
		v.stage.Ruler = stage.Ruler{}
		return
	}
	v.stage.Ruler = stage.Ruler{Aiming: true, Aim: stage.Spot{X: 0.5, Y: 0.5}}
	v.playing, v.rig.spinning = false, false
}

// aim lends the arrow keys to the crosshair while measuring, and reports whether it used the key.
func (v *viewer) aim(key terminal.Key) bool {
	name, far := strings.CutPrefix(string(key), "shift+")
	which := slices.Index([]string{"left", "right", "up", "down"}, name)
	if which < 0 || v.stage == nil || !v.stage.Ruler.Aiming {
		return false
	}
	step := 0.5 / float64(v.app.Screen().PictureRows) // about a cell's width, in heights of the picture
	if far {
		step *= 8
	}
	right, down := direction(which)
	aim := &v.stage.Ruler.Aim
	aim.X, aim.Y = min(max(aim.X+right*step/v.rig.aspect, 0), 1), min(max(aim.Y+down*step, 0), 1)
	return true
}

// pickAtAim sets the first end of the ruler, then the second, then starts again.
func (v *viewer) pickAtAim() {
	ruler := &v.stage.Ruler
	if !ruler.Aiming {
		return
	}
	v.playing = false
	// The mouse knows only cells, so a vertex within a row's height is taken to be the one meant.
	reach := max(1.1/float64(v.app.Screen().PictureRows), 0.015)
	point, ok := v.stage.Pick(ruler.Aim, v.rig.aspect, reach)
	if !ok {
		v.notice = "no surface there"
		return
	}
	ruler.Ends %= 2
	ruler.Points[ruler.Ends] = point
	ruler.Ends++
}

func (v *viewer) measureStatus() []segment {
	ruler := &v.stage.Ruler
	if !ruler.Aiming {
		return nil
	}
	hint := segment{rank: detail, text: "click, or arrows and Enter; hjkl orbit", short: "click, or arrows and Enter", style: quiet}
	switch a, b := ruler.Points[0], ruler.Points[1]; ruler.Ends {
	case 0:
		return []segment{{rank: tool, text: "measure: first point", short: "measure"}, hint}
	case 1:
		from := fmt.Sprintf("measure: from %s, %s, %s", v.length(a.X), v.length(a.Y), v.length(a.Z))
		return []segment{{rank: tool, text: from, short: "second point"}, hint}
	default:
		d := b.Sub(a)
		distance := v.withUnit(v.length(d.Len()))
		parts := fmt.Sprintf("dx %s  dy %s  dz %s", v.length(math.Abs(d.X)), v.length(math.Abs(d.Y)), v.length(math.Abs(d.Z)))
		return []segment{{rank: urgent, text: "distance " + distance, short: distance, style: bold}, {rank: tool, text: parts}}
	}
}
