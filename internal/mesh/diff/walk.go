package diff

// Where two fine meshes run side by side, their adjacency is quicker than their hierarchy. Seen along a face's
// normal, a walk over the other surface (Devillers, Pion and Teillaud, "Walking in a Triangulation") finds the
// triangle over its centroid. A flood fill from there finds all that lie over the face. If it meets no boundary
// and no fold, they cover the face, and their greatest height above it bounds its distance from the other surface.

import (
	"math"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh"
)

// maxSteps bounds a walk and a flood fill. Past it, a search in the hierarchy is quicker.
const maxSteps = 24

// faceSpace is the space in which a face has the corners (0, 0, 0), (1, 0, 0) and (0, 1, 0), and Z is the height above it.
type faceSpace struct{ origin, x, y, z geom.Vec3 }

func newFaceSpace(face *[3]geom.Vec3) faceSpace {
	ab, ac := face[1].Sub(face[0]), face[2].Sub(face[0])
	normal := ab.Cross(ac)
	scale := 1 / normal.Dot(normal)
	return faceSpace{face[0], ac.Cross(normal).Scale(scale), normal.Cross(ab).Scale(scale), normal.Scale(math.Sqrt(scale))}
}

// projected is a triangle of the other surface in a faceSpace.
type projected struct {
	corners [3]geom.Vec3
	// edges holds, for the edge from each corner to the next, its edge function at the face's three corners.
	// It is positive on the triangle's side.
	edges [3][3]float64
	// twiceArea is positive if the triangle faces the way that the face does.
	twiceArea float64
}

func (t *projected) set(v *faceSpace, s *surface, face uint32) {
	for k, vertex := range s.Indices[3*face : 3*face+3] {
		p := s.Positions[vertex].Wide().Sub(v.origin)
		t.corners[k] = geom.V(v.x.Dot(p), v.y.Dot(p), v.z.Dot(p))
	}
	t.twiceArea = 0
	for k, next := range [...]int{1, 2, 0} {
		p, q := &t.corners[k], &t.corners[next]
		e := p.X*q.Y - p.Y*q.X
		t.edges[k] = [3]float64{e, e + p.Y - q.Y, e + q.X - p.X}
		t.twiceArea += e
	}
}

// height returns the triangle's distance above or below the point at which its edge functions are these.
func (t *projected) height(e0, e1, e2 float64) float64 {
	return math.Abs(e1*t.corners[0].Z+e2*t.corners[1].Z+e0*t.corners[2].Z) / t.twiceArea
}

// walk returns the triangle of s over the centroid of a face, and its height there. It reports false if it finds none.
func (s *surface) walk(v *faceSpace, from uint32) (face uint32, height float64, ok bool) {
	twins, face := s.twins(), from
	var t projected
	for range maxSteps {
		t.set(v, s, face)
		var e [3]float64
		exit := 0
		for k := range e {
			e[k] = (t.edges[k][0] + t.edges[k][1] + t.edges[k][2]) / 3
			if e[k] < e[exit] {
				exit = k
			}
		}
		twin := twins[3*face+uint32(exit)]
		switch {
		case !(t.twiceArea > 0) || e[exit] < 0 && twin >= mesh.Boundary:
			return 0, 0, false
		case e[exit] >= 0:
			return face, t.height(e[0], e[1], e[2]), true
		}
		face = twin / 3
	}
	return 0, 0, false
}

// flood returns the greatest height of s over a face, from a triangle that is over it. It is infinite if s may not cover the face.
func (s *surface) flood(v *faceSpace, from uint32) (most float64) {
	const slack = 1e-9
	twins := s.twins()
	found, count := [maxSteps]uint32{from}, 1
	var t projected
	raise := func(height float64) {
		if height > most {
			most = height
		}
	}
	for i := 0; i < count; i++ {
		t.set(v, s, found[i])
		if !(t.twiceArea > slack) {
			return math.Inf(1)
		}
		for k, next := range [...]int{1, 2, 0} {
			if e := &t.edges; e[0][k] > -slack && e[1][k] > -slack && e[2][k] > -slack {
				raise(t.height(e[0][k], e[1][k], e[2][k]))
			}
			twin := twins[3*found[i]+uint32(k)]
			if e := &t.edges[k]; e[0] > 0 && e[1] > 0 && e[2] > 0 || twin < mesh.Boundary && slices.Contains(found[:i], twin/3) {
				continue
			}
			height, crosses := clippedHeight(&t.corners[k], &t.corners[next])
			switch {
			case !crosses:
			case twin >= mesh.Boundary || count == maxSteps:
				return math.Inf(1)
			case !slices.Contains(found[i:count], twin/3):
				found[count] = twin / 3
				count++
			}
			raise(height)
		}
	}
	return most
}

// clippedHeight returns the greatest height of the part of an edge that is over the face (Liang and Barsky).
func clippedHeight(p, q *geom.Vec3) (height float64, crosses bool) {
	enter, leave := 0.0, 1.0
	for _, ends := range [...][2]float64{{p.X, q.X}, {p.Y, q.Y}, {1 - p.X - p.Y, 1 - q.X - q.Y}} {
		switch from, to := ends[0], ends[1]; {
		case from < 0 && to < 0:
			return 0, false
		case from < 0:
			enter = max(enter, from/(from-to))
		case to < 0:
			leave = min(leave, from/(from-to))
		}
	}
	if enter > leave {
		return 0, false
	}
	return max(math.Abs(p.Z+enter*(q.Z-p.Z)), math.Abs(p.Z+leave*(q.Z-p.Z))), true
}
