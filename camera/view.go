package camera

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/termrast/geom"
)

// View is a standard direction to look from.
type View uint8

// The views follow Blender. Front looks along +Y where Z is up and along −Z
// where Y is up. Front, Top and Bottom all have +X on the right, or +Y where X is up.
const (
	ThreeQuarter View = iota // from the front, somewhat to the right and above
	Front
	Back
	Left
	Right
	Top
	Bottom
	Iso // from the front, right and top alike
)

// views holds each name, and the eye's direction as right, up and back of the front view.
var views = [...]struct {
	name string
	eye  geom.Vec3
}{
	ThreeQuarter: {"three-quarter", geom.Vec3{X: 0.7, Y: 0.5, Z: 1}},
	Front:        {"front", geom.Vec3{Z: 1}},
	Back:         {"back", geom.Vec3{Z: -1}},
	Left:         {"left", geom.Vec3{X: -1}},
	Right:        {"right", geom.Vec3{X: 1}},
	Top:          {"top", geom.Vec3{Y: 1}},
	Bottom:       {"bottom", geom.Vec3{Y: -1}},
	Iso:          {"iso", geom.Vec3{X: 1, Y: 1, Z: 1}},
}

// String returns the view's name, such as "front".
func (v View) String() string { return views[v].name }

// ParseView returns the view that has this name.
func ParseView(name string) (View, error) {
	var names []string
	for v, view := range views {
		if view.name == name {
			return View(v), nil
		}
		names = append(names, view.name)
	}
	return 0, fmt.Errorf("unknown view %q: choose from %s", name, strings.Join(names, ", "))
}

// From looks at the Target from a standard view of a world with this up axis.
// It keeps the distance, or takes 1 if there is none.
func (c Camera) From(view View, up geom.Axis) Camera {
	c.Up = up.Vec()
	right := frontRight(c.Up)
	front := geom.FromColumns(right, c.Up, right.Cross(c.Up), geom.Vec3{})
	return c.backed(front.Direction(views[view].eye).Unit(), cmp.Or(c.Distance(), 1))
}
