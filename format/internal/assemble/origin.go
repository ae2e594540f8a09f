package assemble

import (
	"math"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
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
	if !o.chosen {
		o.choose(positions)
	}
	list = grow.By(list, len(positions))
	for _, p := range positions {
		list = append(list, p.Sub(o.at).Narrow())
	}
	return list
}

// choose goes by medians, so that a stray vertex does not drag the origin away.
func (o *Origin) choose(positions []geom.Vec3) {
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
		return
	}
	var spread float64
	for _, axis := range axes {
		slices.Sort(axis)
		spread = max(spread, axis[n-1-n/4]-axis[n/4])
	}
	shift := func(axis []float64) float64 {
		distance := math.Abs(axis[n/2])
		if distance > 1e4 && distance > 4*spread || spread > 0 && distance > 1e5*spread {
			return axis[n/2]
		}
		return 0
	}
	o.at, o.chosen = geom.V(shift(axes[0]), shift(axes[1]), shift(axes[2])), true
}

// Transform takes narrowed positions back to where the file has them.
func (o *Origin) Transform() geom.Matrix { return geom.Translation(o.at) }

// Node returns a top-level node that puts the meshes back where the file has them.
func (o *Origin) Node(name string, meshes ...*scene.Mesh) scene.Node {
	return scene.Node{Name: name, Parent: scene.Root, Transform: o.Transform(), Meshes: meshes}
}

// Scene returns a scene of one such node, for a format that states no up axis. See [GuessUp].
func (o *Origin) Scene(meshes ...*scene.Mesh) *scene.Scene {
	return &scene.Scene{Nodes: []scene.Node{o.Node("", meshes...)}, Up: GuessUp(meshes...)}
}
