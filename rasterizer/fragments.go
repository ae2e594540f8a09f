package rasterizer

import (
	"cmp"
	"math"

	"example.com/termrast/geom"
	"example.com/termrast/rasterizer/internal/kernel"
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

	tile       *tile
	maps       *textureMaps
	items      []fragment
	fieldsUsed int
	memory     struct {
		items              [maxFragments]fragment
		colors             [maxFragments]Color
		positions, normals [maxFragments]geom.Vec3
		uvs                [2][maxFragments]scene.UV
		roughness, metal   [maxFragments]float32
		ids                [maxFragments]ID
		// fields has room for each call of Field on one batch.
		fields [][]float64
	}
}

// fragment is a place on a primitive, in barycentric coordinates. Points and lines repeat their last vertex.
type fragment struct {
	instance  *instance
	primitive uint32
	vertices  [3]uint32
	weights   [3]float32
	// sample is its index in the tile's batch, if it is on a triangle.
	sample uint16
}

// noFragment differs from every real one.
var noFragment fragment

// blend interpolates a vector that is given at each vertex of the mesh.
func (f *fragment) blend(values []geom.Vec3f) geom.Vec3 {
	first := values[f.vertices[0]]
	second, third := values[f.vertices[1]].Sub(first), values[f.vertices[2]].Sub(first)
	return first.Wide().Add(second.Scale(f.weights[1]).Add(third.Scale(f.weights[2])).Wide())
}

// Positions returns where the fragments lie in the world.
func (f *Fragments) Positions() []geom.Vec3 {
	out := f.memory.positions[:len(f.items)]
	for i := range out {
		source := f.items[i].instance.source
		out[i] = source.World.Point(f.items[i].blend(source.Positions))
	}
	return out
}

// Normals returns unit normals in the world, before any normal map. A triangle's are on the side
// that is seen. A point or line that has none faces the eye.
func (f *Fragments) Normals() []geom.Vec3 {
	var (
		out     = f.memory.normals[:len(f.items)]
		last    = &noFragment
		toWorld geom.Matrix
		normals primitiveNormals
	)
	for i := range out {
		item := &f.items[i]
		if item.instance != last.instance {
			toWorld = item.instance.source.World.Normals()
		}
		if item.instance != last.instance || item.vertices != last.vertices {
			normals.set(item, &toWorld, f.tile.frame)
		}
		out[i], last = normals.at(&item.weights), item
	}
	return out
}

// primitiveNormals is what the fragments of one primitive share.
type primitiveNormals struct {
	// face is the triangle's normal, or zero for a point or a line. Flat is the unit normal for where the vertices give none.
	face, flat geom.Vec3
	facing     float64
	// first is the first vertex's normal, and second and third are the others' less that.
	first, second, third geom.Vec3
}

func (p *primitiveNormals) set(item *fragment, toWorld *geom.Matrix, frame *frame) {
	source, corners := item.instance.source, &item.vertices
	at := source.Positions[corners[0]].Wide()
	toEye := frame.camera.Eye.Sub(frame.camera.Target)
	if !frame.camera.Ortho {
		toEye = frame.camera.Eye.Sub(source.World.Point(at))
	}
	face := toWorld.Direction(source.Positions[corners[1]].Wide().Sub(at).Cross(source.Positions[corners[2]].Wide().Sub(at)))
	*p = primitiveNormals{face: face, flat: cmp.Or(face, toEye).Unit(), facing: face.Dot(toEye)}
	if p.facing < 0 {
		p.flat = p.flat.Scale(-1)
	}
	if len(source.Normals) > 0 && frame.opt.Shading != Flat {
		p.first = toWorld.Direction(source.Normals[corners[0]].Wide())
		p.second = toWorld.Direction(source.Normals[corners[1]].Wide()).Sub(p.first)
		p.third = toWorld.Direction(source.Normals[corners[2]].Wide()).Sub(p.first)
	}
}

func (p *primitiveNormals) at(weights *[3]float32) geom.Vec3 {
	normal := p.first.Add(p.second.Scale(float64(weights[1]))).Add(p.third.Scale(float64(weights[2])))
	square := normal.Dot(normal)
	switch {
	case square == 0:
		return p.flat
	case p.facing*p.face.Dot(normal) < 0:
		return normal.Scale(-1 / math.Sqrt(square))
	}
	return normal.Scale(1 / math.Sqrt(square))
}

// UVs returns the texture coordinates of set 0 or 1. They are zero where a mesh lacks that set.
func (f *Fragments) UVs(set int) []scene.UV {
	out := f.memory.uvs[set][:len(f.items)]
	clear(out)
	for i := range out {
		item := &f.items[i]
		uvs := item.instance.mesh.source.UVs[set]
		if len(uvs) == 0 {
			continue
		}
		for k, vertex := range item.vertices {
			out[i].U += item.weights[k] * uvs[vertex].U
			out[i].V += item.weights[k] * uvs[vertex].V
		}
	}
	return out
}

// Roughness returns the material's roughness, with its map.
func (f *Fragments) Roughness() []float32 {
	return f.mapped(f.memory.roughness[:len(f.items)], f.Material.Roughness, 8)
}

// Metallic returns the material's metalness, with its map.
func (f *Fragments) Metallic() []float32 {
	return f.mapped(f.memory.metal[:len(f.items)], f.Material.Metallic, 16)
}

// mapped multiplies a factor by one channel of the metallic-roughness map.
func (f *Fragments) mapped(out []float32, factor float32, shift int) []float32 {
	texels := f.tile.batch.sample(f.maps.metallicRoughness, int(f.items[len(out)-1].sample)+1)
	for i := range out {
		out[i] = factor * float32(texels[f.items[i].sample]>>shift&255) / 255
	}
	return out
}

// Field returns the values of the [scene.Field] of this name, as its At method gives them. Values on
// vertices are interpolated, but classes come from the nearest. It is NaN where a mesh lacks the field.
func (f *Fragments) Field(name string) []float64 { return f.values(name, -1) }

// Component is [Fragments.Field] for component k of a vector.
func (f *Fragments) Component(name string, k int) []float64 { return f.values(name, k) }

// values returns one component of a field, or its whole value if component is negative.
func (f *Fragments) values(name string, component int) []float64 {
	f.reserveFields(f.fieldsUsed + 1)
	out := f.memory.fields[f.fieldsUsed][:len(f.items)]
	f.fieldsUsed++
	var (
		mesh    *scene.Mesh
		field   *scene.Field
		known   [3]uint32 // the vertices whose values are in corners
		corners [3]float64
	)
	at := func(item uint32) float64 {
		if component < 0 {
			return field.At(int(item))
		}
		return field.Component(int(item), component)
	}
	for i := range out {
		item := &f.items[i]
		if item.instance.mesh.source != mesh {
			mesh = item.instance.mesh.source
			field, known = mesh.Field(name), [3]uint32{math.MaxUint32}
		}
		switch {
		case field == nil || component >= max(field.Components, 1):
			out[i] = math.NaN()
		case field.On == scene.OnFaces:
			out[i] = at(item.primitive)
		case field.Classes || item.weights[0] == 1:
			out[i] = at(item.nearestVertex())
		default:
			if item.vertices != known {
				known = item.vertices
				corners = [3]float64{at(known[0]), at(known[1]), at(known[2])}
			}
			out[i] = corners[0] + float64(item.weights[1])*(corners[1]-corners[0]) + float64(item.weights[2])*(corners[2]-corners[0])
		}
	}
	return out
}

func (f *Fragments) reserveFields(n int) {
	for len(f.memory.fields) < n {
		f.memory.fields = append(f.memory.fields, make([]float64, maxFragments))
	}
}

func (f *fragment) nearestVertex() uint32 {
	nearest := 0
	for k, weight := range f.weights {
		if weight > f.weights[nearest] {
			nearest = k
		}
	}
	return f.vertices[nearest]
}

// IDs returns what the fragments lie on.
func (f *Fragments) IDs() []ID {
	out := f.memory.ids[:len(f.items)]
	for i := range out {
		out[i] = f.items[i].instance.id(int32(f.items[i].primitive))
	}
	return out
}
