// Package printing measures what matters to a 3D print, overhang and wall thickness, as fields on faces.
//
// Each face is measured at its centroid, by the line along its normal. So that a large face can
// show more than one value, it is first cut into small ones. The results are scenes to draw in
// place of the pose's own. Their nodes keep their indices, and each copy of a node becomes a child of it.
// What is hidden takes no part and gets no field, and neither do supports.
package printing

import (
	"context"
	"fmt"
	"math"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh"
	"example.com/termrast/internal/mesh/solid"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/scene"
)

// The names of the fields.
const (
	OverhangField  = "overhang"
	ThicknessField = "thickness"
)

// Overhang returns the scene with the angle by which each face leans out over nothing, in degrees: 0 for a wall,
// up to 90 for a ceiling. It is 0 too for what faces up, lies on the bed, or rests on or in other material.
// The bed is at the model's lowest point. Where the model is no solid, the front of a face is taken as its outside.
func Overhang(ctx context.Context, pose *scene.Pose, up geom.Axis) (*scene.Scene, error) {
	interior, err := pose.Interior(ctx)
	if err != nil {
		return nil, err
	}
	if interior != nil && interior.Plain() {
		interior = nil
	}
	bounds := pose.Bounds()
	bed := min(bounds.Min.Dot(up.Vec()), bounds.Max.Dot(up.Vec()))
	return paint(ctx, pose, OverhangField, interior != nil, func() gauge {
		probe := interior.Probe()
		return func(at sample) float64 {
			sine := -at.normal.Dot(up.Vec())
			if math.Abs(sine) < 1e-6 || at.point.Dot(up.Vec()) <= bed+at.tolerance {
				return 0
			}
			if interior != nil {
				switch wall, ok := at.wall(probe); {
				case !ok || wall.From < -at.tolerance && wall.To > at.tolerance:
					return 0
				case wall.To > -wall.From: // the material is in front
					sine = -sine
				}
			}
			return math.Asin(min(max(sine, 0), 1)) * 180 / math.Pi
		}
	})
}

// Thickness returns the scene with the depth of material behind each face, along its normal. Where the
// model is no solid, that is the distance to the next surface behind the face, or NaN if there is none.
func Thickness(ctx context.Context, pose *scene.Pose) (*scene.Scene, error) {
	interior, err := pose.Interior(ctx)
	if err == nil && interior == nil {
		err = pose.PreparePicking(ctx)
	}
	if err != nil {
		return nil, err
	}
	return paint(ctx, pose, ThicknessField, true, func() gauge {
		probe := interior.Probe()
		return func(at sample) float64 {
			if interior == nil {
				inwards := geom.Ray{Origin: at.point.Sub(at.normal.Scale(at.tolerance)), Direction: at.normal.Scale(-1)}
				if hit, ok := pose.Pick(inwards, geom.Plane{}); ok {
					return hit.Distance + at.tolerance
				}
			} else if wall, ok := at.wall(probe); ok {
				return wall.To - wall.From
			}
			return math.NaN()
		}
	})
}

// sample is the centroid and unit normal of a face, in the world.
type sample struct {
	point, normal geom.Vec3
	// tolerance is how far rounding may have moved the face.
	tolerance float64
}

// wall returns the span of material that holds the sample, on the line along its normal.
func (at sample) wall(probe *solid.Probe) (solid.Span, bool) {
	for _, span := range solid.Merge(probe.Spans(at.point, at.normal), at.tolerance) {
		if span.From <= at.tolerance && span.To >= -at.tolerance {
			return span, true
		}
	}
	return solid.Span{}, false
}

// gauge gives a field's value at a sample. It is for one goroutine.
type gauge func(sample) float64

// maxTriangles bounds the faces that get a value, with each instance counted.
const maxTriangles = 50_000_000

// paint returns the pose's scene with a field on each instance that is to be printed.
func paint(ctx context.Context, pose *scene.Pose, name string, subdivide bool, newGauge func() gauge) (*scene.Scene, error) {
	var printed []int
	triangles := 0
	for i := range pose.Instances {
		if in := &pose.Instances[i]; in.Mesh.Kind == scene.Triangles && !in.Hidden && pose.Scene.Nodes[in.Node].Role == scene.Solid {
			printed, triangles = append(printed, i), triangles+in.Mesh.Count()
		}
	}
	if triangles > maxTriangles {
		return nil, fmt.Errorf("%d triangles are %w of %d for %s", triangles, scene.ErrLimit, maxTriangles, name)
	}
	longest := math.Inf(1)
	if subdivide {
		longest = edgeLength(pose, printed)
	}
	painted := make([]*scene.Mesh, len(pose.Instances))
	parallel.Each(len(printed), func(k int) {
		if ctx.Err() != nil {
			return
		}
		in := pose.Instances[printed[k]]
		if !in.Deformed {
			in.Mesh = subdivided(in.Mesh, in.World, longest)
			in.Positions = in.Mesh.Positions
		}
		m := *in.Mesh
		m.Fields = append([]scene.Field{{Name: name, On: scene.OnFaces, Values: measure(ctx, &in, newGauge)}}, m.Fields...)
		painted[printed[k]] = &m
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return withMeshes(pose, painted), nil
}

// measure returns the value of each face of an instance.
func measure(ctx context.Context, in *scene.Instance, newGauge func() gauge) scene.Array[float32] {
	faces := mesh.Triangles{Positions: in.Positions, Indices: in.Mesh.Indices}
	values, normals := make([]float32, faces.Count()), in.World.Normals()
	parallel.Spans(len(values), 4096, func(from, to int) {
		if ctx.Err() != nil {
			return
		}
		gauge := newGauge()
		for face := from; face < to; face++ {
			a, b, c := faces.Corners(face)
			at := sample{
				point:     in.World.Point(a.Add(b).Add(c).Scale(1.0 / 3)),
				normal:    normals.Point(b.Sub(a).Cross(c.Sub(a))).Unit(),
				tolerance: 2e-6 * (in.World.Direction(a).Len() + in.World.Direction(b.Sub(a)).Len()),
			}
			values[face] = float32(math.NaN())
			if at.normal != (geom.Vec3{}) {
				values[face] = float32(gauge(at))
			}
		}
	})
	return values
}

// withMeshes returns the pose's scene with another mesh for each instance whose entry is not nil.
func withMeshes(pose *scene.Pose, meshes []*scene.Mesh) *scene.Scene {
	s := *pose.Scene
	s.Nodes = slices.Clone(s.Nodes)
	for n, node := range pose.Scene.Nodes {
		count := len(node.Meshes) * max(len(node.Copies), 1)
		own := meshes[:count:count]
		meshes = meshes[count:]
		if !slices.ContainsFunc(own, func(m *scene.Mesh) bool { return m != nil }) {
			continue
		}
		for i, m := range own {
			if m == nil {
				own[i] = node.Meshes[i%len(node.Meshes)]
			}
		}
		if len(node.Copies) == 0 {
			s.Nodes[n].Meshes = own
			continue
		}
		s.Nodes[n].Meshes, s.Nodes[n].Copies = nil, nil
		for i, transform := range node.Copies {
			child := scene.Node{Name: node.Name, Parent: n, Transform: transform, Rest: &scene.Parts{}, Skin: node.Skin,
				Weights: node.Weights}
			child.Meshes = own[i*len(node.Meshes):][:len(node.Meshes)]
			s.Nodes = append(s.Nodes, child)
		}
	}
	return &s
}
