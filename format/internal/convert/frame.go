package convert

// assimp turns many formats to y up, and scales some to metres, in the root node's transform.
// The functions here take that out again, and name the file's own up axis and unit.

import (
	"bytes"
	"math"
	"strconv"

	"example.com/termrast/geom"
	"example.com/termrast/internal/lazy"
	"example.com/termrast/scene"
)

// unit is a unit of length, with its name in AMF and its code in DXF.
type unit struct {
	symbol string
	amf    string
	dxf    int
}

var units = []unit{
	{"µm", "micron", 13}, {"mm", "millimeter", 4}, {"cm", "", 5}, {"dm", "", 14}, {"m", "meter", 6},
	{"km", "", 7}, {"in", "inch", 1}, {"ft", "feet", 2}, {"yd", "", 10}, {"mi", "", 3},
}

// symbolOf returns the symbol of the first unit that passes a test, or "".
func symbolOf(test func(unit) bool) string {
	for _, u := range units {
		if test(u) {
			return u.symbol
		}
	}
	return ""
}

// setUnit names the unit of a scene in which a length of 1 is so many metres. One that has no name is scaled to metres.
func setUnit(s *scene.Scene, metres float64) {
	s.Unit = symbolOf(func(u unit) bool { return math.Abs(scene.Metres(u.symbol)/metres-1) < 1e-4 })
	if s.Unit == "" && metres > 1e-12 && metres < 1e12 {
		s.Unit = "m"
		scale(s, metres)
	}
}

func scale(s *scene.Scene, factor float64) {
	transformRoots(s, geom.FromColumns(geom.V(factor, 0, 0), geom.V(0, factor, 0), geom.V(0, 0, factor), geom.Vec3{}))
}

func transformRoots(s *scene.Scene, m geom.Matrix) {
	for i := range s.Nodes {
		if node := &s.Nodes[i]; node.Parent == scene.Root {
			node.Transform = m.Mul(node.Transform)
		}
	}
}

// unturn takes the turn and the scale out of the root, and returns the scale.
func unturn(s *scene.Scene) float64 {
	up := s.Nodes[0].Transform.Row(1)
	size := up.Len()
	switch {
	case size < 1e-12 || s.Nodes[0].Rest != nil: // then the transform is the file's own
		return 1
	case up.Z > 0.9*size:
		s.Up = geom.Z
		transformRoots(s, geom.FromColumns(geom.X.Vec(), geom.Z.Vec(), geom.NegY.Vec(), geom.Vec3{}))
	case up.X > 0.9*size:
		s.Up = geom.X
		transformRoots(s, geom.FromColumns(geom.NegY.Vec(), geom.X.Vec(), geom.Z.Vec(), geom.Vec3{}))
	}
	scale(s, 1/size)
	return size
}

// upIs is for a format with a fixed up axis, which assimp does not turn.
func upIs(axis geom.Axis) func(*scene.Scene, []byte) {
	return func(s *scene.Scene, _ []byte) { s.Up = axis }
}

func restoreTurned(s *scene.Scene, _ []byte)   { unturn(s) }
func restoreMeasured(s *scene.Scene, _ []byte) { setUnit(s, unturn(s)) }

var (
	amfUnit    = lazy.Regexp(`<amf\s[^>]*\bunit\s*=\s*["'](\w+)`)
	dxfUnit    = lazy.Regexp(`^\$INSUNITS\s+70\s+(\d+)`)
	ogexMetric = lazy.Regexp(`Metric\s*\(\s*key\s*=\s*"(up|distance)"\s*\)\s*\{\s*\w+\s*\{\s*"?([^"\s}]+)`)
)

func restoreAMF(s *scene.Scene, data []byte) {
	s.Up, s.Unit = geom.Z, "mm"
	if match := amfUnit().FindSubmatch(data[:min(len(data), 16<<10)]); match != nil {
		s.Unit = symbolOf(func(u unit) bool { return u.amf == string(match[1]) })
	}
}

func restoreDXF(s *scene.Scene, data []byte) {
	unturn(s)
	if match := dxfUnit().FindSubmatch(data[max(bytes.Index(data, []byte("$INSUNITS")), 0):]); match != nil {
		s.Unit = symbolOf(func(u unit) bool { return strconv.Itoa(u.dxf) == string(match[1]) })
	}
}

// restoreOGEX reads the metrics, which stand first in a file and default to z and metres.
func restoreOGEX(s *scene.Scene, data []byte) {
	s.Up = geom.Z
	metres := 1.0
	for _, match := range ogexMetric().FindAllStringSubmatch(string(data[:min(len(data), 16<<10)]), -1) {
		if match[1] == "distance" {
			metres, _ = strconv.ParseFloat(match[2], 64) // one written as bits leaves the unit unknown
		} else if match[2] == "y" {
			s.Up = geom.Y
		}
	}
	setUnit(s, metres)
}
