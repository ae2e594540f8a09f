package scene

import (
	"image/color"

	"example.com/termrast/geom"
)

// Kind is what a mesh's indices describe.
type Kind uint8

// The kinds of mesh.
const (
	Triangles Kind = iota // three indices each, counter-clockwise seen from outside
	Lines                 // two indices each
	Points                // no indices: every position is a point
)

// Corners returns the number of vertices in one primitive.
func (k Kind) Corners() int { return 3 - int(k) }

// UV is a texture coordinate. (0, 0) is the picture's top left corner and (1, 1) its bottom right.
type UV struct{ U, V float32 }

// Tangent is the direction in which U grows at a vertex. The bitangent is the normal
// crossed with it, times Sign, which is 1 or −1. It points to the top of a normal map, as in glTF.
type Tangent struct {
	Direction geom.Vec3f
	Sign      float32
}

// Mesh is geometry of one kind with one material. Each slice of vertex
// attributes is empty or as long as Positions, and meshes may share them.
type Mesh struct {
	Kind      Kind
	Indices   []uint32
	Positions []geom.Vec3f
	// Normals need not have length 1. Without them, or where all three of its own are zero, a triangle is shaded flat.
	Normals []geom.Vec3f
	// Tangents orient a normal map. Without them, the texture coordinates do.
	Tangents []Tangent
	// UVs holds the sets of texture coordinates that Map.UVSet chooses from.
	UVs [2][]UV
	// Colors are sRGB and multiply the material's base colour.
	Colors []color.NRGBA
	// Material is nil for a plain mesh, which is drawn in a neutral one.
	Material *Material
	// Influences holds sets of four joints for each vertex.
	Influences [][]Influence
	Targets    []MorphTarget
	// VertexIDs, if all triangle meshes of a node have them, say which of their vertices are one
	// when edges are counted, as 3MF does. Otherwise those at one position are.
	// Vertices with one ID must have one position.
	VertexIDs []uint32
	// Diagonals is empty or has a mask for each triangle. Bit k is set if the edge from corner k
	// to the next lies inside one of the file's polygons.
	Diagonals []uint8
	Fields    []Field
	// Volume, if set, is the cells of which the mesh is the outside. Its fields have the values inside too.
	Volume *Volume
	// Splats, on points, makes them Gaussian splats, which have their mean colours and their opacities
	// in Colors, and take nothing from Material. See [NewSplats].
	Splats []Splat
	// Harmonics holds, for each splat, red, green and blue for each spherical harmonic from degree 0 to
	// HarmonicDegree. They add to its colour. It is empty where that degree is 0.
	Harmonics      []int8
	HarmonicDegree int
}

// Count returns the number of triangles, lines or points.
func (m *Mesh) Count() int {
	if m.Kind == Points {
		return len(m.Positions)
	}
	return len(m.Indices) / m.Kind.Corners()
}

// Influence is how much four of a Skin's joints move one vertex. A vertex's
// weights count as shares of their sum, and a joint without a positive weight is ignored.
type Influence struct {
	Joints  [4]uint16
	Weights [4]float32
}

// MorphTarget holds offsets that are added to a mesh's vertices by weight. Either slice may be empty.
type MorphTarget struct {
	Positions, Normals []geom.Vec3f
}
