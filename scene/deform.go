package scene

import (
	"math"
	"runtime"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/parallel"
)

// Vertices are deformed as glTF 2.0 specifies: morph targets are added by weight, and then linear blend
// skinning applies the weighted mean of the joints' matrices. Each deformed mesh has its own copy of
// its vertices, which is made again only when a weight or a joint has changed.

// posedSkin holds a skin's transforms from its meshes' space to the world.
type posedSkin struct {
	*Skin
	joints []geom.Matrix
	// moved is set during an update that has changed a joint.
	moved bool
}

func (s *posedSkin) update(nodes []posedNode) {
	for i, joint := range s.Joints {
		if nodes[joint].moved {
			s.joints[i], s.moved = nodes[joint].world.Mul(s.InverseBind[i]), true
		}
	}
}

// deformer morphs and then skins one mesh of one node.
type deformer struct {
	mesh *Mesh
	// skin is nil if the mesh only morphs.
	skin *posedSkin
	// weights are the node's, and applied are those that positions was made with.
	weights, applied   []float64
	positions, normals []geom.Vec3f
	tangents           []Tangent
	// frame takes skinned positions to the world. Its origin is on the mesh, so
	// that float32 keeps the detail, and it mirrors if the skin does.
	frame geom.Matrix
}

// newDeformer returns nil for a mesh that is rigid in this node.
func newDeformer(node *Node, m *Mesh, skin *posedSkin, weights []float64) *deformer {
	if !node.skins(m) {
		skin = nil
	}
	weights = weights[:min(len(weights), len(m.Targets))]
	if skin == nil && len(weights) == 0 || m.Count() == 0 {
		return nil
	}
	return &deformer{
		mesh: m, skin: skin, weights: weights, applied: slices.Clone(weights),
		positions: slices.Clone(m.Positions), normals: slices.Clone(m.Normals), tangents: slices.Clone(m.Tangents),
	}
}

// update deforms the mesh if its joints or weights have changed, and reports whether it did.
func (d *deformer) update(pool *parallel.Pool, always bool) bool {
	if !always && (d.skin == nil || !d.skin.moved) && slices.Equal(d.weights, d.applied) {
		return false
	}
	copy(d.applied, d.weights)
	if d.skin != nil {
		anchor := 0
		if len(d.mesh.Indices) > 0 {
			anchor = int(d.mesh.Indices[0])
		}
		var blend geom.Matrix
		d.blend(anchor, &blend)
		d.frame = geom.Translation(blend.Point(d.mesh.Positions[anchor].Wide()))
		d.frame[0][0] = math.Copysign(1, blend.Det())
	}
	spans := (len(d.positions) + deformSpan - 1) / deformSpan
	pool.Start(min(runtime.GOMAXPROCS(0), spans/2+1))
	defer pool.Stop()
	pool.Run(spans, d)
	return true
}

// blend sets out to the mean of a vertex's joints, by weight. A vertex with no weight follows joint 0.
func (d *deformer) blend(vertex int, out *geom.Matrix) {
	*out = geom.Matrix{}
	var sum float64
	for _, set := range d.mesh.Influences {
		if len(set) > 0 {
			w := &set[vertex].Weights
			for k := range w {
				if w[k] > 0 {
					sum += float64(w[k])
				}
			}
		}
	}
	if sum == 0 {
		*out = d.skin.joints[0]
		return
	}
	scale := 1 / sum
	for _, set := range d.mesh.Influences {
		for k := 0; k < 4 && len(set) > 0; k++ {
			if in := &set[vertex]; in.Weights[k] > 0 {
				joint, share := &d.skin.joints[in.Joints[k]], float64(in.Weights[k])*scale
				for r := range out {
					to, from := &out[r], &joint[r]
					to[0] += from[0] * share
					to[1] += from[1] * share
					to[2] += from[2] * share
					to[3] += from[3] * share
				}
			}
		}
	}
}

// span deforms the vertices from one index up to another.
func (d *deformer) span(from, to int) {
	positions, normals := d.mesh.Positions, d.mesh.Normals
	if len(d.weights) > 0 {
		d.morph(from, to)
		positions, normals = d.positions, d.normals
	}
	if d.skin == nil {
		return
	}
	origin, mirror := d.frame.Column(3), d.frame[0][0]
	var m geom.Matrix
	for i := from; i < to; i++ {
		d.blend(i, &m)
		// Matrix's methods would copy m just after it was written, which stalls the CPU for a third of this loop.
		x, y, z := geom.V(m[0][0], m[0][1], m[0][2]), geom.V(m[1][0], m[1][1], m[1][2]), geom.V(m[2][0], m[2][1], m[2][2])
		p := positions[i].Wide()
		p = geom.V(x.Dot(p)+m[0][3], y.Dot(p)+m[1][3], z.Dot(p)+m[2][3]).Sub(origin)
		p.X *= mirror
		d.positions[i] = p.Narrow()
		if len(normals) > 0 {
			n, yz := normals[i].Wide(), y.Cross(z)
			n = geom.V(yz.Dot(n), z.Cross(x).Dot(n), x.Cross(y).Dot(n)).Scale(math.Copysign(1, x.Dot(yz))).Unit()
			n.X *= mirror
			d.normals[i] = n.Narrow()
		}
		if len(d.tangents) > 0 {
			t := d.mesh.Tangents[i].Direction.Wide()
			t = geom.V(x.Dot(t), y.Dot(t), z.Dot(t)).Unit()
			t.X *= mirror
			d.tangents[i].Direction = t.Narrow()
		}
	}
}

func (d *deformer) morph(from, to int) {
	add := func(sums, offsets []geom.Vec3f, weight float64) {
		if len(sums) > 0 && len(offsets) > 0 && weight != 0 {
			sums = sums[from:to]
			for i, offset := range offsets[from:to] {
				sums[i] = sums[i].Add(offset.Scale(float32(weight)))
			}
		}
	}
	copy(d.positions[from:to], d.mesh.Positions[from:to])
	if len(d.normals) > 0 {
		copy(d.normals[from:to], d.mesh.Normals[from:to])
	}
	for i, weight := range d.weights {
		add(d.positions, d.mesh.Targets[i].Positions, weight)
		add(d.normals, d.mesh.Targets[i].Normals, weight)
	}
}

// deformSpan is the number of vertices deformed at a time. Morphing passes over them once a target, in the cache.
const deformSpan = 2048

// Do deforms one span of vertices.
func (d *deformer) Do(_, part int) {
	d.span(part*deformSpan, min((part+1)*deformSpan, len(d.positions)))
}
