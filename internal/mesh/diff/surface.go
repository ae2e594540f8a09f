package diff

import (
	"context"
	"fmt"
	"sync"

	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/mesh"
	"example.com/termrast/internal/mesh/bvh"
	"example.com/termrast/internal/mesh/solid"
	"example.com/termrast/scene"
)

// maxFaces bounds the triangles, lines and points of a side that has several instances, which are copied.
const maxFaces = 50_000_000

// surface is one side of a comparison, in the shared space.
type surface struct {
	*bvh.Mesh
	other     *surface
	tolerance float64
	// The faces from negatives on are those of negative parts.
	negatives uint32
	// twins returns those of the half-edges, which it finds on first use. The faces must be triangles.
	twins func() []uint32

	pose *scene.Pose
	// interior is nil unless the pose is a solid, and toPose takes the shared space to its world.
	interior *solid.Interior
	toPose   geom.Matrix

	// states has an entry for each face once classify has run, and patches holds the parts of those that are split.
	states  []state
	patches []patch
	// large is the area above which a face is split.
	large float64
}

func newSurface(ctx context.Context, pose *scene.Pose, toShared geom.Matrix, tolerance float64) (s *surface, err error) {
	s = &surface{pose: pose, toPose: toShared.Inverse(), tolerance: tolerance}
	var shown, negative []*scene.Instance
	count := 0
	for i := range pose.Instances {
		switch in := &pose.Instances[i]; {
		case pose.Hidden(in.Node):
			continue
		case in.Hidden:
			negative = append(negative, in)
		default:
			shown = append(shown, in)
			s.negatives += uint32(in.Mesh.Count())
		}
		count += pose.Instances[i].Mesh.Count()
	}
	instances := append(shown, negative...)
	if count > maxFaces && len(instances) > 1 {
		return nil, fmt.Errorf("%d triangles, lines and points are %w of %d for a comparison", count, scene.ErrLimit, maxFaces)
	}
	faces := flatten(instances, toShared)
	if box := mesh.Bounds(faces.Positions); count > 0 && !box.Size().Finite() {
		return nil, fmt.Errorf("coordinates in the world are %w of 32-bit numbers", scene.ErrLimit)
	}
	s.twins = sync.OnceValue(func() []uint32 { return mesh.Triangles{Positions: s.Positions, Indices: s.Indices}.HalfEdges().Twins })
	s.interior, err = pose.Interior(ctx)
	if err != nil {
		return nil, err
	}
	if s.interior != nil && len(instances) == 1 && len(s.interior.Instances) == 1 && s.interior.Instances[0].Solid.Whole != nil &&
		toShared.Mul(s.interior.Instances[0].World) == geom.Identity() {
		s.Mesh = s.interior.Instances[0].Solid.Whole // it has these very faces
		return s, nil
	}
	s.Mesh, err = bvh.NewMesh(ctx, faces)
	return s, err
}

// flatten returns the faces of instances in the shared space. A lone instance that is there already is not copied.
func flatten(instances []*scene.Instance, toShared geom.Matrix) bvh.Faces {
	whole := bvh.Faces{Sides: 3}
	for _, in := range instances {
		faces := bvh.Faces{Positions: in.Positions, Indices: in.Mesh.Indices, Sides: in.Mesh.Kind.Corners()}
		if faces.Sides > 1 && len(faces.Indices) < len(faces.Positions) {
			indices, used := mesh.Compact(faces.Indices)
			faces.Positions, faces.Indices = mesh.Gather(faces.Positions, used), indices
		}
		world := toShared.Mul(in.World)
		if world != geom.Identity() {
			faces.Positions = mesh.Transformed(faces.Positions, world)
		}
		mirrored := world.Det() < 0
		if len(instances) == 1 && !mirrored {
			return faces
		}
		first := uint32(len(whole.Positions))
		whole.Indices = grow.By(whole.Indices, 3*faces.Count())
		for face := range uint32(faces.Count()) {
			a, b, c := faces.Vertices(face)
			if mirrored {
				b, c = c, b
			}
			whole.Indices = append(whole.Indices, first+a, first+b, first+c)
		}
		whole.Positions = append(grow.By(whole.Positions, len(faces.Positions)), faces.Positions...)
	}
	return whole
}

// spans returns where a line of the shared space is in the surface's material.
func (s *surface) spans(probe *solid.Probe, origin, direction geom.Vec3) []solid.Span {
	return probe.Spans(s.toPose.Point(origin), s.toPose.Direction(direction))
}
