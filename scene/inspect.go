package scene

import (
	"math"

	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
)

// Report says what a pose is made of and whether it is a solid. Each instance
// counts, and measures are in the scene's units.
type Report struct {
	Triangles, Lines, Points int
	Bounds                   geom.Box
	Area                     float64
	// Volume is nil unless the triangles enclose one. Cavities are left out of it;
	// mirrors, inside-out shells and flipped faces do not change it; shells that overlap each count whole.
	Volume *float64
	// Shells is the number of sets of triangles that edges of two faces join.
	Shells int
	// InsideOutShells is the number of closed shells that face inwards and are not cavities.
	InsideOutShells int
	// OpenEdges have one face, and NonManifoldEdges more than two.
	OpenEdges, NonManifoldEdges int
	// FlippedFaces is the number of faces that are wound against most of their shell.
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

// Inspect measures the pose. The meshes of one node make one object, in which
// vertices at one position count as one. Objects that touch stay apart, unless they
// are open and close each other, as when a CAD program gives each face a node.
func (p *Pose) Inspect() Report {
	r := Report{Bounds: p.Bounds()}
	for i := range p.Instances {
		if in := &p.Instances[i]; !in.Hidden {
			*[...]*int{Triangles: &r.Triangles, Lines: &r.Lines, Points: &r.Points}[in.Mesh.Kind] += in.Mesh.Count()
		}
	}
	tally := tally{Report: &r, enclosed: true}
	var open []object
	for o := range p.objects {
		if len(o.faults[OpenEdge]) > 0 {
			open = append(grow.By(open, 1), o)
		} else {
			tally.add(o.solid, o.world)
		}
	}
	for _, o := range sewn(open) {
		tally.add(o.solid, o.world)
	}
	if r.Shells > 0 && tally.enclosed {
		r.Volume = &tally.volume
	}
	r.Watertight = r.Volume != nil && r.NonManifoldEdges == 0 && r.FlippedFaces == 0
	return r
}

// tally adds solids to a report.
type tally struct {
	*Report
	volume   float64
	enclosed bool
	listed   [FlippedEdge + 1]int
}

func (t *tally) add(s *solid, world geom.Matrix) {
	t.Area += s.areaAfter(&world)
	t.volume += s.volume * math.Abs(world.Det())
	t.enclosed = t.enclosed && s.enclosed
	t.Shells += s.shells
	t.InsideOutShells += s.insideOut
	t.OpenEdges += len(s.faults[OpenEdge])
	t.NonManifoldEdges += len(s.faults[NonManifoldEdge])
	t.FlippedFaces += s.flipped
	t.DegenerateFaces += s.degenerate
	for kind, sides := range s.faults {
		sides = sides[:min(len(sides), MaxFaults-t.listed[kind])]
		t.listed[kind] += len(sides)
		for _, side := range sides {
			from, to := s.positions[s.indices[side]], s.positions[s.indices[nextCorner(side)]]
			t.Faults = append(t.Faults, Fault{FaultKind(kind), world.Point(from.Wide()), world.Point(to.Wide())})
		}
	}
}
