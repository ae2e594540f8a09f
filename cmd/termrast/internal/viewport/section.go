package viewport

import (
	"example.com/termrast/camera"
	"example.com/termrast/geom"
	"example.com/termrast/internal/printable"
)

// Side is the half of space that a section removes.
type Side int8

// The sides.
const (
	Below  Side = -1
	Facing Side = 0 // whichever faces the camera
	Above  Side = 1
)

// Section is a cut across an axis. The zero value cuts nothing.
type Section struct {
	On   bool
	Axis geom.Axis
	Side Side
	// At is the plane's coordinate or, if Percent, its place across the model from 0 to 100.
	At      float64
	Percent bool
	// Automatic marks a [Viewport.OpeningSection], and Never, on a section that is off, keeps the model from having one.
	Automatic, Never bool
}

// String returns the section as --section takes it.
func (c Section) String() string {
	if c.Never {
		return "none"
	}
	if !c.On {
		return ""
	}
	text := [...]string{"-", "", "+"}[c.Side+1] + c.Axis.String() + "=" + printable.Exact(c.At)
	if c.Percent {
		text += "%"
	}
	return text
}

// FacingAxis returns the axis that points most nearly at a camera's eye, or away from it.
func FacingAxis(c camera.Camera) geom.Axis {
	_, _, back := c.Basis()
	return geom.GreatestAxis(back.Abs())
}

// Span returns the least and the greatest coordinate of [Viewport.Subject] along an axis.
func (vp *Viewport) Span(axis geom.Axis) (low, high float64) {
	box := vp.Subject()
	return box.Min.Dot(axis.Vec()), box.Max.Dot(axis.Vec())
}

// SectionMisses reports whether there is a section, and it lies beside the model.
func (vp *Viewport) SectionMisses() bool {
	c := vp.Settings.Section
	if !c.On || c.Percent {
		return false
	}
	box, axis := vp.Bounds(), c.Axis.Vec()
	return c.At < box.Min.Dot(axis) || c.At > box.Max.Dot(axis)
}

// Cut returns the section as it is drawn now: at a coordinate, and with a side.
func (vp *Viewport) Cut() Section { return vp.settle(vp.Settings.Section, vp.Camera) }

// settle gives a section a coordinate and a side, as a camera would see it.
func (vp *Viewport) settle(c Section, from camera.Camera) Section {
	if c.Percent {
		low, high := vp.Span(c.Axis)
		c.At, c.Percent = low+(high-low)*c.At/100, false
	}
	if c.Side == Facing {
		c.Side = Above
		if from.Eye.Sub(from.Target).Dot(c.Axis.Vec()) < 0 {
			c.Side = Below
		}
	}
	return c
}

// Plane returns the section's plane, whose normal points to what is removed, or is zero if there is no section.
func (vp *Viewport) Plane() geom.Plane {
	if !vp.Settings.Section.On {
		return geom.Plane{}
	}
	return vp.Cut().plane()
}

// plane is that of a section which has a coordinate and a side.
func (c Section) plane() geom.Plane {
	return geom.Plane{Normal: c.Axis.Vec().Scale(float64(c.Side)), Offset: c.At * float64(c.Side)}
}
