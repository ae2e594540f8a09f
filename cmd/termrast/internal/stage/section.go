package stage

import (
	"errors"
	"strings"

	"example.com/termrast/geom"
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
}

// String returns the section as --section takes it.
func (c Section) String() string {
	if !c.On {
		return ""
	}
	text := [...]string{"-", "", "+"}[c.Side+1] + c.Axis.String() + "=" + formatNumber(c.At)
	if c.Percent {
		text += "%"
	}
	return text
}

func parseSection(text string) (Section, error) {
	c := Section{On: true, At: 50, Percent: true}
	axis, place, placed := strings.Cut(text, "=")
	if rest, ok := strings.CutPrefix(axis, "-"); ok {
		axis, c.Side = rest, Below
	} else if rest, ok := strings.CutPrefix(axis, "+"); ok {
		axis, c.Side = rest, Above
	}
	var err error
	if c.Axis, err = axes.parse(axis); err != nil {
		return c, errors.New("want an axis and perhaps a place, as in z, z=12.5 or -x=30%")
	}
	if !placed {
		return c, nil
	}
	if place, c.Percent = strings.CutSuffix(place, "%"); c.Percent {
		c.At, err = within(0, 100)(place)
	} else {
		c.At, err = parseNumber(place)
	}
	return c, err
}

// Span returns the least and the greatest coordinate of the model along an axis.
func (s *Stage) Span(axis geom.Axis) (low, high float64) {
	box := s.Bounds()
	return box.Min.Dot(axis.Vec()), box.Max.Dot(axis.Vec())
}

// SectionMisses reports whether there is a section, and it lies beside the model.
func (s *Stage) SectionMisses() bool {
	c := s.Settings.Section
	if !c.On || c.Percent {
		return false
	}
	low, high := s.Span(c.Axis)
	return c.At < low || c.At > high
}

// Cut returns the section as it is drawn now: at a coordinate, and with a side.
func (s *Stage) Cut() Section {
	c := s.Settings.Section
	if c.Percent {
		low, high := s.Span(c.Axis)
		c.At, c.Percent = low+(high-low)*c.At/100, false
	}
	if c.Side == Facing {
		if c.Side = Above; s.Camera.Eye.Sub(s.Camera.Target).Dot(c.Axis.Vec()) < 0 {
			c.Side = Below
		}
	}
	return c
}

// Plane returns the section's plane, whose normal points to what is removed, or is zero if there is no section.
func (s *Stage) Plane() geom.Plane {
	if !s.Settings.Section.On {
		return geom.Plane{}
	}
	c := s.Cut()
	return geom.Plane{Normal: c.Axis.Vec().Scale(float64(c.Side)), Offset: c.At * float64(c.Side)}
}
