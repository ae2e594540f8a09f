package scene

import "example.com/termrast/geom"

// Report says what a pose is made of and whether it is a solid.
type Report struct {
	Measures
	// Parts has an entry for each node that shows anything, in the order of Scene.Nodes.
	// Their counts add up to the whole's. A [Negative] node is listed only if it has faults.
	Parts []Part
	// Faults lists every faulty edge.
	Faults []Fault
	// Incomplete is nil, or says what could not be found out. The report then claims no volume that is in doubt.
	Incomplete error
}

// Part is the measures of one node's own meshes, with all their copies.
type Part struct {
	// Node is an index into Scene.Nodes.
	Node int
	Measures
}

// Measures describes what is not hidden. Each instance counts, and lengths are in the scene's units.
// A [Support] counts only for the primitives, Bounds and Area. No number is NaN.
type Measures struct {
	Triangles, Lines, Points int
	// Bounds is [geom.EmptyBox] if nothing shows.
	Bounds geom.Box
	Area   float64
	// Volume is that of the material: shells that overlap count once, and cavities and [Negative]
	// nodes are left out. Mirrors, inside-out shells and flipped faces do not change it. A lone shell is
	// taken not to pass through itself. It is nil unless the triangles enclose a volume, as those
	// of a part that is closed only together with others do not.
	Volume *float64
	// Estimated reports that something overlaps, so that Volume is within 0.1% and not exact.
	Estimated bool
	// Shells is the number of sets of triangles that edges of two faces join.
	Shells int
	// InsideOutShells is the number of closed shells that face inwards and are not cavities.
	InsideOutShells int
	// OpenEdges have one face, and NonManifoldEdges more than two.
	OpenEdges, NonManifoldEdges int
	// FlippedFaces is the number of faces that are wound against most of their shell.
	FlippedFaces int
	// DegenerateFaces have a vertex twice. They count for nothing else but Triangles.
	DegenerateFaces int
	// Watertight reports that there are faces, and no open edge, non-manifold edge or flipped face.
	Watertight bool
}

// Faulty reports whether anything would spoil a print: an open or non-manifold edge, a flipped face or an inside-out shell.
func (m *Measures) Faulty() bool {
	return m.OpenEdges+m.NonManifoldEdges+m.FlippedFaces+m.InsideOutShells > 0
}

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
	Kind FaultKind
	// Node is the index in Scene.Nodes of the part that has the edge.
	Node     int
	From, To geom.Vec3
}
