package assemble

import (
	"math"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/mesh"
	"example.com/termrast/scene"
)

// Origin keeps the detail of a model that lies far from (0, 0, 0), as surveys
// do, by moving it there before its positions become float32.
type Origin struct {
	at     geom.Vec3
	chosen bool
}

// Narrow appends positions to list, relative to an origin that the first positions choose.
func (o *Origin) Narrow(list []geom.Vec3f, positions []geom.Vec3) []geom.Vec3f {
	o.Choose(positions)
	list = grow.By(list, len(positions))
	for _, p := range positions {
		list = append(list, p.Sub(o.at).Narrow())
	}
	return list
}

// Choose settles the origin, unless earlier positions have, and reports whether it is settled.
// It goes by medians, so that a stray vertex does not drag it away.
func (o *Origin) Choose(positions []geom.Vec3) bool {
	if o.chosen {
		return true
	}
	const samples = 63
	var axes [3][]float64
	for _, p := range positions {
		// Scanners write (0, 0, 0) for a missed point.
		if p.Narrow().Finite() && p != (geom.Vec3{}) {
			axes = [3][]float64{append(axes[0], p.X), append(axes[1], p.Y), append(axes[2], p.Z)}
		}
		if len(axes[0]) == samples {
			break
		}
	}
	n := len(axes[0])
	if n == 0 {
		return false
	}
	var spreads [3]float64
	for i, axis := range axes {
		slices.Sort(axis)
		spreads[i] = axis[n-1-n/4] - axis[n/4]
	}
	level, spread := max(spreads[0], spreads[1]), slices.Max(spreads[:])
	shift := func(axis []float64) float64 {
		distance := math.Abs(axis[n/2])
		if distance > 1e4 && distance > 4*spread || spread > 0 && distance > 1e5*spread {
			return axis[n/2]
		}
		return 0
	}
	o.at, o.chosen = geom.V(shift(axes[0]), shift(axes[1]), shift(axes[2])), true
	if o.IsSurvey() {
		o.at.Z = axes[2][n/2]
	}
	// Longitude and latitude vary far less than a height in metres beside them.
	if middle := geom.V(axes[0][n/2], axes[1][n/2], 0); level > 0 && middle.Len() > 1e3*level && spread > 100*level {
		o.at.X, o.at.Y = middle.X, middle.Y
	}
	return true
}

// IsSurvey reports whether x and y are both as large as a map's eastings and northings.
func (o *Origin) IsSurvey() bool { return min(math.Abs(o.at.X), math.Abs(o.at.Y)) > 1e4 }

// Transform takes narrowed positions back to where the file has them.
func (o *Origin) Transform() geom.Matrix { return geom.Translation(o.at) }

// Node returns a top-level node that puts the meshes back where the file has them.
func (o *Origin) Node(name string, meshes ...*scene.Mesh) scene.Node {
	return scene.Node{Name: name, Parent: scene.Root, Transform: o.Transform(), Meshes: meshes}
}

// Scene returns a scene of one such node, for a format that states no up axis. See [Origin.Up].
func (o *Origin) Scene(meshes ...*scene.Mesh) *scene.Scene {
	return &scene.Scene{Nodes: []scene.Node{o.Node("", meshes...)}, Up: o.Up(meshes...)}
}

// Up is [GuessUp], but gives z for a site on a map. That is small beside its easting and northing,
// which a building in millimetres is not, and lies lower than the highest mountain.
func (o *Origin) Up(meshes ...*scene.Mesh) geom.Axis {
	if distance := min(math.Abs(o.at.X), math.Abs(o.at.Y)); distance > 1e5 && math.Abs(o.at.Z) < 1e4 {
		site := geom.EmptyBox()
		for _, m := range meshes {
			site = site.Union(mesh.Bounds(m.Positions))
		}
		if 4*site.Size().Len() < distance {
			return geom.Z
		}
	}
	return GuessUp(meshes...)
}
