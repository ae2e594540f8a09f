package scene

import (
	"cmp"
	"math"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/parallel"
)

// splitter gives normals to the corners at sharp vertices.
type splitter struct {
	mesh     *Mesh
	welded   []uint32
	normals  []geom.Vec3f
	leastCos float64

	// The vertices to add are copies of sources, with newNormals.
	sources    []uint32
	newNormals []geom.Vec3f
	moves      []cornerMove

	// The rest describes the present vertex, and is kept for its memory.
	faces  []fanFace
	fans   forest
	spokes []spoke
}

// cornerMove points a corner at one of a splitter's new vertices.
type cornerMove struct{ corner, to uint32 }

// fanFace is one face at a vertex. A fan is a set of them that smooth edges join.
type fanFace struct {
	normal geom.Vec3
	weight float64
	// fanNormal is set for the root of a fan.
	fanNormal geom.Vec3
	// made holds the vertex that last got fanNormal, and its opposite.
	made [2]madeVertex
}

// madeVertex is a source vertex plus 1, and which new vertex plus 1 stands for it, or 0 if it serves itself.
type madeVertex struct{ source, added uint32 }

// joinFans finds the fans among the corners of one position, and their normals.
func (s *splitter) joinFans(corners []uint32) {
	if &s.welded[0] != &s.mesh.Indices[0] { // assign needs the corners of each vertex together
		slices.SortFunc(corners, func(a, b uint32) int {
			return cmp.Or(cmp.Compare(s.mesh.Indices[a], s.mesh.Indices[b]), cmp.Compare(a, b))
		})
	}
	s.faces, s.fans = slices.Grow(s.faces[:0], len(corners))[:len(corners)], s.fans.reset(len(corners))
	for i, corner := range corners {
		p := s.mesh.Positions
		normal, share, _, _ := cornerWeights(p[s.welded[corner]].Wide(), p[s.welded[nextCorner(corner)]].Wide(), p[s.welded[previousCorner(corner)]].Wide())
		length := normal.Len()
		s.faces[i] = fanFace{normal: normal.Scale(1 / (length + 1e-300)), weight: share * length}
	}
	s.spokes = spokesOf(s.spokes, s.welded, corners, 0)
	for i, a := range s.spokes {
		// Looking back over three finds all pairs where each face is there twice, once for each side.
		for j := i - 1; j >= max(i-3, 0) && s.spokes[j].farEnd() == a.farEnd(); j-- {
			b := s.spokes[j]
			cos, against := s.faces[a.corner()].normal.Dot(s.faces[b.corner()].normal), a.inward() == b.inward()
			if against {
				cos = -cos
			}
			if cos >= s.leastCos {
				s.fans.join(a.corner(), b.corner(), against)
			}
		}
	}
	for i := range s.faces {
		root, flipped := s.fans.find(uint32(i))
		face := &s.faces[i]
		s.faces[root].fanNormal = s.faces[root].fanNormal.Add(face.normal.Scale(face.weight * signOf(flipped)))
	}
}

func signOf(flipped uint32) float64 { return 1 - 2*float64(flipped) }

// assign gives each corner its fan's normal. A vertex keeps the first normal that it is given, and is copied for others.
func (s *splitter) assign(corners []uint32) {
	served := uint32(math.MaxUint32)
	for i, corner := range corners {
		face := &s.faces[i]
		if face.weight == 0 {
			continue
		}
		root, flipped := s.fans.find(uint32(i))
		normal, made := s.faces[root].fanNormal.Unit().Scale(signOf(flipped)), &s.faces[root].made[flipped]
		if normal.Dot(face.normal) < s.leastCos { // the fan goes round a tip, such as a cone's
			normal, made = face.normal, &madeVertex{}
		}
		switch source := s.mesh.Indices[corner]; {
		case source != served:
			served, s.normals[source], *made = source, normal.Narrow(), madeVertex{source + 1, 0}
		case made.source != source+1:
			s.sources, s.newNormals = append(s.sources, source), append(s.newNormals, normal.Narrow())
			*made = madeVertex{source + 1, uint32(len(s.sources))}
		}
		if made.added != 0 {
			s.moves = append(s.moves, cornerMove{corner, made.added - 1})
		}
	}
}

// addSplits appends the splitters' vertices and installs the normals.
func (m *Mesh) addSplits(normals []geom.Vec3f, splitters []*splitter) {
	var sources []uint32
	starts := make([]uint32, len(splitters))
	for i, s := range splitters {
		starts[i], sources = uint32(len(m.Positions)+len(sources)), append(sources, s.sources...)
	}
	if len(sources) > 0 {
		m.Indices = slices.Clone(m.Indices)
		m.selectVertices(len(m.Positions), sources)
		normals = slices.Grow(normals, len(sources))[:len(m.Positions)]
		parallel.Each(len(splitters), func(i int) {
			copy(normals[starts[i]:], splitters[i].newNormals)
			for _, move := range splitters[i].moves {
				m.Indices[move.corner] = starts[i] + move.to
			}
		})
	}
	m.Normals = normals
}
