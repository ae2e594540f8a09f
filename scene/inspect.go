package scene

import (
	"math"

	"example.com/termrast/geom"
)

// Report says what a pose is made of and whether it is a solid. Each instance
// counts, and measures are in the scene's units.
type Report struct {
	Triangles, Lines, Points int
	Bounds                   geom.Box
	Area                     float64
	// Volume is nil unless the triangles enclose one.
	Volume *float64
	// Shells is the number of sets of triangles that edges join.
	Shells int
	// OpenEdges have one face, and NonManifoldEdges more than two.
	OpenEdges, NonManifoldEdges int
	// FlippedFaces is the number of faces that are wound against the rest of their shell.
	FlippedFaces int
	// DegenerateFaces have two corners in one place. They count for nothing else but Triangles.
	DegenerateFaces int
	// Watertight reports that there are faces, and no open edge, non-manifold edge or flipped face.
	Watertight bool
	// Faults lists the faulty edges, up to MaxFaults of each kind.
	Faults []Fault
}

// MaxFaults is the most edges of one kind that Report.Faults lists.
const MaxFaults = 100_000

// FaultKind is what is wrong with an edge.
type FaultKind uint8

// The kinds of fault.
const (
	OpenEdge        FaultKind = iota // it has one face
	NonManifoldEdge                  // it has more than two
	FlippedEdge                      // its two faces are wound against each other
)

// Fault is a faulty edge in the world.
type Fault struct {
	Kind     FaultKind
	From, To geom.Vec3
}

// Inspect measures the pose.
func (p *Pose) Inspect() Report {
	r := Report{Bounds: p.Bounds()}
	for _, in := range p.Instances {
		*[...]*int{&r.Triangles, &r.Lines, &r.Points}[in.Mesh.Kind] += in.Mesh.Count()
		for i := 0; in.Mesh.Kind == Triangles && i < len(in.Mesh.Indices); i += 3 {
			a, b, c := triangle(in.Positions, in.Mesh.Indices, i)
			r.Area += in.World.Direction(b.Sub(a)).Cross(in.World.Direction(c.Sub(a))).Len() / 2
		}
	}
	return r
}

// Creases returns a set of bits for each triangle. Bit k is set if the edge from
// corner k to the next is open, non-manifold, or bent by more than degrees.
// Vertices at one position count as one.
func (m *Mesh) Creases(degrees float64) []uint8 {
	if m.Kind != Triangles {
		return nil
	}
	firsts, faces := firstAtPosition(m.Positions), map[[2]uint32][]int{}
	for i, v := range m.Indices {
		a, b := firsts[v], firsts[m.Indices[i-i%3+(i+1)%3]]
		faces[[2]uint32{min(a, b), max(a, b)}] = append(faces[[2]uint32{min(a, b), max(a, b)}], i)
	}
	normal := func(i int) geom.Vec3 {
		a, b, c := triangle(m.Positions, m.Indices, i-i%3)
		return b.Sub(a).Cross(c.Sub(a)).Unit()
	}
	creases := make([]uint8, m.Count())
	for _, sides := range faces {
		if len(sides) != 2 || normal(sides[0]).Dot(normal(sides[1])) < math.Cos(degrees*math.Pi/180) {
			for _, i := range sides {
				creases[i/3] |= 1 << (i % 3)
			}
		}
	}
	return creases
}
