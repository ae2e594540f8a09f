package scene

import (
	"encoding/binary"
	"math"

	"example.com/termrast/geom"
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
// vertices at one position count as one. Objects that touch stay apart.
func (p *Pose) Inspect() Report {
	r := Report{Bounds: p.Bounds()}
	for i := range p.Instances {
		m := p.Instances[i].Mesh
		*[...]*int{Triangles: &r.Triangles, Lines: &r.Lines, Points: &r.Points}[m.Kind] += m.Count()
	}
	tally := tally{Report: &r, enclosed: true}
	rigid := map[string]*solid{}
	for n := range p.nodes {
		meshes, posed := p.Scene.Nodes[n].Meshes, &p.nodes[n]
		var key []byte
		for _, m := range meshes {
			key = binary.AppendUvarint(key, uint64(p.shapes[m].number))
		}
		for rest := posed.instances; len(rest) > 0; rest = rest[len(meshes):] {
			object := rest[:len(meshes)]
			if posed.deformers != nil {
				tally.add(deformedSolid(object))
				continue
			}
			if rigid[string(key)] == nil {
				rigid[string(key)] = rigidSolid(meshes)
			}
			tally.add(rigid[string(key)], object[0].World)
		}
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

func rigidSolid(meshes []*Mesh) *solid {
	m, ends := joined(meshes, func(i int) []geom.Vec3f { return meshes[i].Positions })
	return newSolid(m, ends, m.Positions)
}

// deformedSolid joins faces by their stored positions, which no rounding has parted, and measures
// them where they are now. It also returns the transform from the solid to the world.
func deformedSolid(object []Instance) (*solid, geom.Matrix) {
	meshes := make([]*Mesh, len(object))
	for i := range object {
		meshes[i] = object[i].Mesh
	}
	stored, ends := joined(meshes, func(i int) []geom.Vec3f { return meshes[i].Positions })
	world := geom.Translation(object[0].World.Column(3))
	world[0][0] = math.Copysign(1, object[0].World.Det())
	posed, _ := joined(meshes, func(i int) []geom.Vec3f {
		toSolid, positions := world.Inverse().Mul(object[i].World), make([]geom.Vec3f, len(object[i].Positions))
		for v, p := range object[i].Positions {
			positions[v] = toSolid.Point(p.Wide()).Narrow()
		}
		return positions
	})
	return newSolid(stored, ends, posed.Positions), world
}

// joined returns the triangles of the meshes as one mesh, and where the indices of each end.
func joined(meshes []*Mesh, positions func(i int) []geom.Vec3f) (whole *Mesh, ends []uint32) {
	whole = &Mesh{}
	for i, m := range meshes {
		if m.Kind != Triangles {
			continue
		}
		part := &Mesh{Indices: m.Indices, Positions: positions(i)}
		if part.shrink(); len(meshes) == 1 {
			return part, nil
		}
		whole.Indices = doubled(whole.Indices, len(part.Indices))
		for _, v := range part.Indices {
			whole.Indices = append(whole.Indices, v+uint32(len(whole.Positions)))
		}
		whole.Positions = append(doubled(whole.Positions, len(part.Positions)), part.Positions...)
		ends = append(ends, uint32(len(whole.Indices)))
	}
	return whole, ends
}
