package cloud

import (
	"math"

	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// metresPerDegree is the length of a degree of latitude on the mean sphere of WGS 84.
const metresPerDegree = 111_195

// NewScene returns the scene of one cloud. It has z up if its coordinates are a map's, and a projection if they are degrees.
func NewScene(origin *assemble.Origin, points *scene.Mesh) *scene.Scene {
	s := &scene.Scene{Nodes: []scene.Node{origin.Node("", points)}, Up: geom.Z}
	if !origin.IsSurvey() {
		s.Up = assemble.GuessUp(points)
	}
	if looksGeographic(s) {
		SetGeographic(s)
	}
	return s
}

// sampleBounds returns the bounds of about a thousand points of a scene of one cloud.
func sampleBounds(s *scene.Scene) geom.Box {
	node, box := &s.Nodes[0], geom.EmptyBox()
	positions := node.Meshes[0].Positions
	for i := 0; i < len(positions); i += len(positions)/1024 + 1 {
		if positions[i].Finite() {
			box = box.With(node.Transform.Point(positions[i].Wide()))
		}
	}
	return box
}

func onGlobe(box geom.Box) bool {
	return box.Min.X >= -180 && box.Max.X <= 360 && box.Min.Y >= -90 && box.Max.Y <= 90 && !box.Empty()
}

// looksGeographic reports whether x and y can only be degrees: the cloud is a needle along z, far from the axis.
func looksGeographic(s *scene.Scene) bool {
	box := sampleBounds(s)
	size, middle := box.Size(), box.Center()
	width := max(size.X, size.Y)
	return onGlobe(box) && min(size.X, size.Y) > 0 && size.Z > 100*width && math.Hypot(middle.X, middle.Y) > 100*width
}

// SetGeographic marks a scene of one cloud as having longitude, latitude and height in metres,
// if its coordinates can be those. It is then shown in an equirectangular projection about its middle.
func SetGeographic(s *scene.Scene) {
	if box := sampleBounds(s); onGlobe(box) {
		middle := box.Center()
		scale := geom.V(metresPerDegree*math.Cos(middle.Y*math.Pi/180), metresPerDegree, 1)
		shift := geom.V(-middle.X*scale.X, -middle.Y*scale.Y, 0)
		s.Up, s.MapProjection = geom.Z, new(geom.FromColumns(geom.Vec3{X: scale.X}, geom.Vec3{Y: scale.Y}, geom.Z.Vec(), shift))
	}
}
