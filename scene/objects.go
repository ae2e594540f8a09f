package scene

import (
	"encoding/binary"
	"math"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
)

// object is a solid at one place in the world.
type object struct {
	*solid
	world geom.Matrix
}

// objects yields one for each copy of each node. Those with the same rigid meshes share a solid.
func (p *Pose) objects(yield func(object) bool) {
	rigid := map[string]*solid{}
	for n := range p.nodes {
		meshes, posed := p.Scene.Nodes[n].Meshes, &p.nodes[n]
		if posed.hidden || p.Scene.Nodes[n].Role != Solid {
			continue
		}
		var key []byte
		for _, m := range meshes {
			key = binary.AppendUvarint(key, uint64(p.shapes[m].number))
		}
		for rest := posed.instances; len(rest) > 0; rest = rest[len(meshes):] {
			o := object{rigid[string(key)], rest[0].World}
			switch {
			case posed.deformers != nil:
				o = deformedObject(meshes, rest[:len(meshes)])
			case o.solid == nil:
				m, ends := joined(meshes)
				o.solid = newSolid(m, ends, m.Positions)
				rigid[string(key)] = o.solid
			}
			if !yield(o) {
				return
			}
		}
	}
}

// deformedObject joins faces by their stored positions, which no rounding has parted, and measures them where they are now.
func deformedObject(meshes []*Mesh, instances []Instance) object {
	world := geom.Translation(instances[0].World.Column(3))
	world[0][0] = math.Copysign(1, instances[0].World.Det())
	parts := make([]*Mesh, len(meshes))
	for i, in := range instances {
		parts[i] = &Mesh{Kind: in.Mesh.Kind, Indices: in.Mesh.Indices, Positions: transformed(in.Positions, world.Inverse().Mul(in.World))}
	}
	stored, ends := joined(meshes)
	posed, _ := joined(parts)
	return object{newSolid(stored, ends, posed.Positions), world}
}

// maxSewn is the most triangles that sewn copies into the world.
const maxSewn = 1 << 22

// sewn returns open objects as one, if that closes some of their edges and makes no other fault.
func sewn(objects []object) []object {
	var triangles, open, others int
	otherFaults := func(s *solid) int { return len(s.faults[NonManifoldEdge]) + s.flipped + s.degenerate }
	for _, o := range objects {
		triangles, open, others = triangles+len(o.indices)/3, open+len(o.faults[OpenEdge]), others+otherFaults(o.solid)
	}
	if len(objects) < 2 || triangles > maxSewn {
		return objects
	}
	world := geom.Translation(objects[0].world.Column(3))
	parts := make([]*Mesh, len(objects))
	for i, o := range objects {
		parts[i] = &Mesh{Indices: o.indices, Positions: transformed(o.positions, world.Inverse().Mul(o.world))}
		if o.world.Det() < 0 {
			parts[i].Indices = slices.Clone(o.indices)
			slices.Reverse(parts[i].Indices)
		}
	}
	m, ends := joined(parts)
	if whole := newSolid(m, ends, m.Positions); len(whole.faults[OpenEdge]) < open && otherFaults(whole) <= others {
		return []object{{whole, world}}
	}
	return objects
}

func transformed(positions []geom.Vec3f, by geom.Matrix) []geom.Vec3f {
	out := make([]geom.Vec3f, len(positions))
	for v, p := range positions {
		out[v] = by.Point(p.Wide()).Narrow()
	}
	return out
}

// joined returns the triangles of the meshes as one mesh, and where the indices of each end.
func joined(meshes []*Mesh) (whole *Mesh, ends []uint32) {
	whole = &Mesh{}
	for _, m := range meshes {
		if m.Kind != Triangles {
			continue
		}
		part := &Mesh{Indices: m.Indices, Positions: m.Positions}
		if part.shrink(); len(meshes) == 1 {
			return part, nil
		}
		whole.Indices = grow.By(whole.Indices, len(part.Indices))
		for _, v := range part.Indices {
			whole.Indices = append(whole.Indices, v+uint32(len(whole.Positions)))
		}
		whole.Positions = append(grow.By(whole.Positions, len(part.Positions)), part.Positions...)
		ends = append(ends, uint32(len(whole.Indices)))
	}
	return whole, ends
}
