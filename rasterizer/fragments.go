package rasterizer

import (
	"math"

	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/kernel"
	"example.com/termrast/scene"
)

// maxFragments is the most in one batch.
const maxFragments = kernel.MaxBlocks * kernel.Lanes

// Fragments is a batch of places on surfaces of one model and material, for a [Shader] to colour. A triangle
// has a fragment at each of its visible samples. A point has one, and a line has one at its middle.
//
// Each method returns a value for each of Colors. It works them out when it is called, so
// a shader pays only for what it reads, and should call it once for a batch.
type Fragments struct {
	// Colors holds the base colours, with their textures and vertex colours. The shader changes them.
	// Alpha counts only on triangles, as their material's AlphaMode says. A colour that the Pose gives a node replaces them.
	Colors []Color
	// Unlit is for the shader to set if its colours are final. Otherwise triangles are then lit as usual.
	Unlit bool

	// Model is as in [ID].
	Model int
	// Material is that of all the fragments, or a neutral one if their meshes have none. It must not be changed.
	Material *scene.Material

	tile        *tile
	maps        *textureMaps
	onTriangles bool
	// runs covers all count fragments, in order.
	runs       []run
	count      int
	fieldsUsed int
	memory     struct {
		weights            kernel.Weights
		runs               [maxFragments]run
		colors             [maxFragments]Color
		positions, normals [maxFragments]geom.Vec3
		uvs                [2][maxFragments]scene.UV
		roughness, metal   [maxFragments]float32
		ids                [maxFragments]ID
		// fields has room for each call of Field on one batch.
		fields [][]float64
	}
}

// run is fragments of one primitive that follow each other, from first up to end. Points and lines repeat their last vertex.
type run struct {
	instance   *instance
	primitive  uint32
	vertices   [3]uint32
	first, end int32
}

// add appends a run of one fragment, at which the second vertex has a weight and the third none.
func (f *Fragments) add(in *instance, primitive, from, to uint32, weight float32) {
	r, w, i := &f.memory.runs[len(f.runs)], &f.memory.weights, f.count
	r.instance, r.primitive, r.first, r.end = in, primitive, int32(i), int32(i+1)
	r.vertices[0], r.vertices[1], r.vertices[2], w.Second[i], w.Third[i] = from, to, to, weight, 0
	f.runs, f.count = f.runs[:len(f.runs)+1], i+1
}

// weights returns the barycentric weights of a fragment's second and third vertex.
func (f *Fragments) weights(i int32) (second, third float64) {
	return float64(f.memory.weights.Second[uint32(i)%maxFragments]), float64(f.memory.weights.Third[uint32(i)%maxFragments])
}

// Positions returns where the fragments lie in the world.
func (f *Fragments) Positions() []geom.Vec3 {
	out, placed := f.memory.positions[:f.count], int32(0)
	for k := range f.runs {
		r := &f.runs[k]
		positions := r.instance.source.Positions
		first := positions[r.vertices[0]].Wide()
		toSecond, toThird := positions[r.vertices[1]].Wide().Sub(first), positions[r.vertices[2]].Wide().Sub(first)
		for i := r.first; i < r.end; i++ {
			second, third := f.weights(i)
			out[i] = first.Add(toSecond.Scale(second)).Add(toThird.Scale(third))
		}
		if k+1 == len(f.runs) || f.runs[k+1].instance != r.instance {
			transform(out[placed:r.end], &r.instance.source.World)
			placed = r.end
		}
	}
	return out
}

func transform(points []geom.Vec3, m *geom.Matrix) {
	x, y, z, origin := m.Column(0), m.Column(1), m.Column(2), m.Column(3)
	for i := range points {
		p := &points[i]
		*p = origin.Add(x.Scale(p.X)).Add(y.Scale(p.Y)).Add(z.Scale(p.Z))
	}
}

// Normals returns unit normals in the world, before any normal map. A triangle's are on the side
// that is seen. A point or line that has none faces the eye.
func (f *Fragments) Normals() []geom.Vec3 {
	out, b, frame := f.memory.normals[:f.count], &f.tile.batch, f.tile.frame
	if f.onTriangles {
		rows, samples := &b.transformed, f.memory.weights.Sample[:len(out)]
		kernel.TurnNormals(rows, (*[3]kernel.Row)(b.sets[shaderSet][shaderNormal:]), &frame.toWorld, int(samples[len(out)-1])+1)
		for k, i := range samples {
			out[k] = geom.Vec3f{X: rows[0][i%maxFragments], Y: rows[1][i%maxFragments], Z: rows[2][i%maxFragments]}.Wide()
		}
		return out
	}
	// Points and lines are of one instance, and have a fragment each.
	source, cam := f.runs[0].instance.source, &frame.camera
	toWorld := source.World.Normals()
	for i := range out {
		from, to := f.runs[i].vertices[0], f.runs[i].vertices[1]
		var normal geom.Vec3
		if len(source.Normals) > 0 && frame.opt.Shading != Flat {
			normal = toWorld.Direction(source.Normals[from].Add(source.Normals[to]).Wide())
		}
		if normal == (geom.Vec3{}) && cam.Ortho {
			normal = cam.Eye.Sub(cam.Target)
		} else if normal == (geom.Vec3{}) {
			normal = cam.Eye.Sub(source.World.Point(source.Positions[from].Wide()))
		}
		out[i] = normal.Unit()
	}
	return out
}

// UVs returns the texture coordinates of set 0 or 1. They are zero where a mesh lacks that set.
func (f *Fragments) UVs(set int) []scene.UV {
	out := f.memory.uvs[set][:f.count]
	clear(out)
	for k := range f.runs {
		r := &f.runs[k]
		uvs := r.instance.mesh.source.UVs[set]
		for i := r.first; i < r.end && len(uvs) > 0; i++ {
			a, b, c, second, third := uvs[r.vertices[0]], uvs[r.vertices[1]], uvs[r.vertices[2]], f.memory.weights.Second[i], f.memory.weights.Third[i]
			out[i] = scene.UV{U: a.U + second*(b.U-a.U) + third*(c.U-a.U), V: a.V + second*(b.V-a.V) + third*(c.V-a.V)}
		}
	}
	return out
}

// Roughness returns the material's roughness, with its map.
func (f *Fragments) Roughness() []float32 {
	return f.mapped(f.memory.roughness[:f.count], f.Material.Roughness, 8)
}

// Metallic returns the material's metalness, with its map.
func (f *Fragments) Metallic() []float32 {
	return f.mapped(f.memory.metal[:f.count], f.Material.Metallic, 16)
}

// mapped multiplies a factor by one channel of the metallic-roughness map.
func (f *Fragments) mapped(out []float32, factor float32, shift int) []float32 {
	samples := &f.memory.weights.Sample
	texels := f.tile.batch.sample(f.maps.metallicRoughness, int(samples[len(out)-1])+1)
	for i := range out {
		out[i] = factor * float32(texels[samples[i]]>>shift&255) / 255
	}
	return out
}

// Field returns the values of the [scene.Field] of this name, as its At method gives them. Values on
// vertices are interpolated, but classes come from the nearest. It is NaN where a mesh lacks the field.
func (f *Fragments) Field(name string) []float64 { return f.Component(name, -1) }

// Component is [Fragments.Field] for component k of a vector.
func (f *Fragments) Component(name string, k int) []float64 {
	return f.Values(func(m *scene.Mesh) *scene.Field { return m.Field(name) }, k)
}

// Values is [Fragments.Component] for the field that choose finds in each mesh, which may be nil.
// A negative component stands for the whole value.
func (f *Fragments) Values(choose func(*scene.Mesh) *scene.Field, component int) []float64 {
	f.reserveFields(f.fieldsUsed + 1)
	out := f.memory.fields[f.fieldsUsed][:f.count]
	f.fieldsUsed++
	var (
		mesh  *scene.Mesh
		field *scene.Field
	)
	at := func(item uint32) float64 {
		if component < 0 {
			return field.At(int(item))
		}
		return field.Component(int(item), component)
	}
	for k := range f.runs {
		r := &f.runs[k]
		if r.instance.mesh.source != mesh {
			mesh = r.instance.mesh.source
			field = choose(mesh)
		}
		switch own := out[r.first:r.end]; {
		case field == nil || component >= max(field.Components, 1):
			grow.Fill(own, math.NaN())
		case field.On == scene.OnFaces:
			grow.Fill(own, at(r.primitive))
		case r.vertices[0] == r.vertices[1]:
			grow.Fill(own, at(r.vertices[0]))
		case field.Classes:
			for i := r.first; i < r.end; i++ {
				out[i] = at(r.vertices[nearestCorner(f.weights(i))])
			}
		default:
			first := at(r.vertices[0])
			toSecond, toThird := at(r.vertices[1])-first, at(r.vertices[2])-first
			for i := r.first; i < r.end; i++ {
				second, third := f.weights(i)
				out[i] = first + second*toSecond + third*toThird
			}
		}
	}
	return out
}

func (f *Fragments) reserveFields(n int) {
	for len(f.memory.fields) < n {
		f.memory.fields = append(f.memory.fields, make([]float64, maxFragments))
	}
}

func nearestCorner(second, third float64) int {
	switch first := 1 - second - third; {
	case first >= max(second, third):
		return 0
	case second >= third:
		return 1
	}
	return 2
}

// IDs returns what the fragments lie on.
func (f *Fragments) IDs() []ID {
	out := f.memory.ids[:f.count]
	for k := range f.runs {
		r := &f.runs[k]
		grow.Fill(out[r.first:r.end], r.instance.id(int32(r.primitive)))
	}
	return out
}
