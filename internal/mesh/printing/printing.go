// Package printing measures what matters to a 3D print, overhang and wall thickness, as fields on faces.
//
// Each face is measured at its centroid, by the line along its normal. So that a large face can
// show more than one value, it is first cut into small ones. The results are scenes to draw in
// place of the pose's own. Their nodes keep their indices, and each copy of a node becomes a child of it.
// What is hidden takes no part and gets no field, and neither do supports.
package printing

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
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
		return func(at *samples, values []float32) {
			sine := -at.normal.Dot(up.Vec())
			if math.Abs(sine) < 1e-6 {
				return
			}
			degrees := func(sine float64) float32 { return float32(math.Asin(min(max(sine, 0), 1)) * 180 / math.Pi) }
			behind, inFront := degrees(sine), degrees(-sine)
			if interior == nil {
				grow.Fill(values, behind)
			} else {
				probe.EachWall(at.points, at.normal, at.tolerance, func(i int, wall solid.Span) {
					switch {
					case wall.From < -at.tolerance && wall.To > at.tolerance:
					case wall.To > -wall.From:
						values[i] = inFront
					default:
						values[i] = behind
					}
				})
			}
			for i, point := range at.points {
				if point.Dot(up.Vec()) <= bed+at.tolerance {
					values[i] = 0
				}
			}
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
		return func(at *samples, values []float32) {
			grow.Fill(values, float32(math.NaN()))
			if interior != nil {
				probe.EachWall(at.points, at.normal, at.tolerance, func(i int, wall solid.Span) { values[i] = float32(wall.To - wall.From) })
				return
			}
			for i, point := range at.points {
				values[i] = float32(distanceToPrint(pose, point, at.normal.Scale(-1), at.tolerance))
			}
		}
	})
}

// Worst returns the least thickness or the greatest overhang in a pose that has the field, or an infinity if it has no value.
// It passes over the worst faces while together they are less than a pixel of a large picture, since rounding folds needle faces into fins.
func Worst(pose *scene.Pose, name string) float64 {
	const pixels = 2048
	type face struct{ value, area float64 }
	var bad []face
	side, sign, worst, kept := pose.Bounds().Size().Len()/pixels, 1.0, math.Inf(1), 0
	if name == OverhangField {
		sign = -1
	}
	trim := func() {
		slices.SortFunc(bad, func(a, b face) int { return cmp.Compare(a.value, b.value) })
		var area float64
		for kept = 0; kept < len(bad) && area < side*side; kept++ {
			area += bad[kept].area
		}
		if bad = bad[:kept]; kept > 0 && area >= side*side {
			worst = bad[kept-1].value
		}
	}
	for i := range pose.Instances {
		in := &pose.Instances[i]
		if !isPrinted(pose, in) {
			continue
		}
		faces, field := mesh.Triangles{Positions: in.Positions, Indices: in.Mesh.Indices}, in.Mesh.Field(name)
		for k := 0; field != nil && k < faces.Count(); k++ {
			if value := sign * field.At(k); value < worst {
				a, b, c := faces.Corners(k)
				bad = append(bad, face{value, in.World.Direction(b.Sub(a)).Cross(in.World.Direction(c.Sub(a))).Len() / 2})
			}
			if len(bad) > 2*kept {
				trim()
			}
		}
	}
	if trim(); kept > 0 && math.IsInf(worst, 1) { // all faces together are less than a pixel
		worst = bad[0].value
	}
	return sign * worst
}

// distanceToPrint returns how far a ray runs to the next face that is printed, or NaN. It passes over a gap after each start.
func distanceToPrint(pose *scene.Pose, origin, direction geom.Vec3, gap float64) float64 {
	for distance := gap; ; {
		hit, ok := pose.Pick(geom.Ray{Origin: origin.Add(direction.Scale(distance)), Direction: direction}, geom.Plane{})
		if !ok {
			return math.NaN()
		}
		if distance += hit.Distance; isPrinted(pose, &pose.Instances[hit.Instance]) {
			return distance
		}
		distance += gap + 1e-6*distance
	}
}

func isPrinted(pose *scene.Pose, in *scene.Instance) bool {
	return in.Mesh.Kind == scene.Triangles && !in.Hidden && pose.Scene.Nodes[in.Node].Role == scene.Solid
}

// samples is the centroids of pieces of one face, and its unit normal, in the world.
type samples struct {
	points []geom.Vec3
	normal geom.Vec3
	// tolerance is how far rounding may have moved the face.
	tolerance float64
}

// gauge sets a field's value at each sample. The values start as 0. It is for one goroutine.
type gauge func(at *samples, values []float32)

// maxTriangles bounds the faces that get a value, with each instance counted.
const maxTriangles = 50_000_000

// paint returns the pose's scene with a field on each instance that is to be printed.
func paint(ctx context.Context, pose *scene.Pose, name string, subdivide bool, newGauge func() gauge) (*scene.Scene, error) {
	var printed []int
	triangles := 0
	for i := range pose.Instances {
		if in := &pose.Instances[i]; isPrinted(pose, in) {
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
		in := &pose.Instances[printed[k]]
		m, faces, ends := *in.Mesh, mesh.Triangles{Positions: in.Positions, Indices: in.Mesh.Indices}, []int(nil)
		if !in.Deformed {
			var cut *scene.Mesh
			cut, ends = subdivided(in.Mesh, in.World, longest)
			m, faces = *cut, mesh.Triangles{Positions: cut.Positions, Indices: cut.Indices}
		}
		m.Fields = append([]scene.Field{{Name: name, On: scene.OnFaces, Values: measure(ctx, in, faces, ends, newGauge)}}, m.Fields...)
		painted[printed[k]] = &m
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return withMeshes(pose, painted), nil
}

// measure returns the value of each piece of an instance's faces. ends is nil if those are whole, and else as subdivided returns it.
func measure(ctx context.Context, in *scene.Instance, pieces mesh.Triangles, ends []int, newGauge func() gauge) scene.Array[float32] {
	faces := mesh.Triangles{Positions: in.Positions, Indices: in.Mesh.Indices}
	values, normals := make([]float32, pieces.Count()), in.World.Normals()
	parallel.Spans(len(values), 4096, func(from, to int) {
		if ctx.Err() != nil {
			return
		}
		var at samples
		for gauge := newGauge(); from < to; from += len(at.points) {
			face, end := from, from+1
			if ends != nil {
				face, _ = slices.BinarySearch(ends, from+1)
				end = min(ends[face], to)
			}
			a, b, c := faces.Corners(face)
			size := func(p geom.Vec3) float64 { return in.World.Direction(p).Len() }
			at = samples{at.points[:0], normals.Point(b.Sub(a).Cross(c.Sub(a))).Unit(), 2e-6 * max(size(a), size(b), size(c))}
			for piece := from; piece < end; piece++ {
				a, b, c := pieces.Corners(piece)
				at.points = append(at.points, in.World.Point(a.Add(b).Add(c).Scale(1.0/3)))
			}
			if at.normal == (geom.Vec3{}) {
				grow.Fill(values[from:end], float32(math.NaN()))
			} else {
				gauge(&at, values[from:end])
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
