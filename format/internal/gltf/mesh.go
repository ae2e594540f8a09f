package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync/atomic"

	"example.com/termrast/geom"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/scene"
)

// meshes returns, for each of the document's meshes that a drawn node uses, the primitives that draw something.
func (r *reader) meshes(drawn []bool) ([][]*scene.Mesh, error) {
	var jobs []job
	meshes := make([][]*scene.Mesh, len(r.doc.Meshes))
	for i, n := range r.doc.Nodes {
		if !drawn[i] || n.Mesh == none {
			continue
		}
		m, err := lookUp(r.doc.Meshes, "mesh", n.Mesh)
		if err != nil {
			return nil, within("node", refTo(i), err)
		}
		if meshes[n.Mesh.index()] != nil {
			continue
		}
		meshes[n.Mesh.index()] = []*scene.Mesh{}
		for k := range m.Primitives {
			// Materials come first, so that their pictures are decoded alongside the geometry.
			p := &m.Primitives[k]
			jobs = append(jobs, job{reader: r, primitive: p, mesh: n.Mesh, number: k, surface: r.surface(p.Material)})
		}
	}
	r.decompressViews()
	var done atomic.Int64
	parallel.Each(len(jobs), func(i int) {
		j := &jobs[i]
		j.result, j.err = j.build()
		_ = r.src.Progress(done.Add(1), int64(len(jobs))+1) // once cancelled, each job fails at its first step
	})
	for _, j := range jobs {
		if j.err != nil {
			return nil, j.place(j.err)
		}
		for _, warning := range j.warnings {
			r.src.Warnf("%v", j.place(warning))
		}
		if j.result != nil {
			meshes[j.mesh.index()] = append(meshes[j.mesh.index()], j.result)
		}
	}
	return meshes, nil
}

var errNoPositions = errors.New("its positions have no data and are all zero: they may be in an extension that is not read")

// A job turns one primitive into a mesh. It keeps its faults, which are told in the file's order.
type job struct {
	*reader
	*primitive
	mesh    ref
	number  int
	surface surface

	result   *scene.Mesh
	err      error
	warnings []error
}

func (j *job) place(err error) error {
	return fmt.Errorf("mesh %v, primitive %d: %w", j.mesh, j.number, err)
}

// build returns nil for a primitive that draws nothing.
func (j *job) build() (*scene.Mesh, error) {
	if m, err := j.buildSplats(); m != nil || err != nil {
		return m, err
	}
	position, ok := j.origin("POSITION")
	if !ok {
		return nil, nil
	}
	var order []uint32
	mode, indexed := or(j.Mode, triangles), j.Indices != none
	if j.Extensions.Draco != nil {
		decoded, err := j.decodeDraco(j.primitive)
		if err != nil {
			return nil, err
		}
		order, indexed = decoded.Indices, mode != points
		if indexed {
			mode = triangles // the decoder gives a list even for a strip
		}
	} else if indexed {
		var err error
		order, err = j.readIndices(j.Indices)
		if err != nil {
			return nil, fmt.Errorf("indices: %w", err)
		}
	}
	if mode == triangles && indexed == (len(order) > 0) {
		if m := j.buildWelded(position, order); m != nil {
			return m, nil
		}
	}
	positions, err := j.readVectors(position)
	if err != nil {
		return nil, fmt.Errorf("POSITION: %w", err)
	}
	if len(positions) == 0 || indexed && len(order) == 0 {
		return nil, nil
	}
	a := &j.doc.Accessors[position.accessor.index()]
	if a.BufferView == none && a.Sparse == nil && position.stream == none && j.Targets == nil {
		j.warnings = append(j.warnings, errNoPositions)
	}
	m := &scene.Mesh{Positions: positions, Material: j.surface.material}
	j.addAttributes(m)
	j.addDeformation(m)
	if err := j.connect(m, mode, order); err != nil {
		return nil, err
	}
	if m.Kind != scene.Points && len(m.Indices) == 0 {
		return nil, nil
	}
	return m, nil
}

func (j *job) addAttributes(m *scene.Mesh) {
	m.Normals = attribute(j, len(m.Positions), "NORMAL", j.readVectors)
	if m.Normals != nil && m.Material != nil && m.Material.NormalMap != nil { // nothing else needs them
		m.Tangents = attribute(j, len(m.Positions), "TANGENT", j.readTangents)
	}
	j.addSurfaceAttributes(m, len(m.Positions))
}

func (j *job) addSurfaceAttributes(m *scene.Mesh, vertices int) {
	m.Colors = attribute(j, vertices, "COLOR_0", j.readColors)
	for slot, set := range j.surface.uvSets {
		m.UVs[slot] = attribute(j, vertices, "TEXCOORD_"+strconv.Itoa(int(set)), j.readUVs)
		if m.UVs[slot] == nil {
			j.warnings = append(j.warnings, fmt.Errorf("it has no TEXCOORD_%d for the textures of material %v", set, j.Material))
		}
	}
}

func (j *job) addDeformation(m *scene.Mesh) {
	for set := 0; ; set++ {
		weights, _ := j.origin("WEIGHTS_" + strconv.Itoa(set))
		influences := attribute(j, len(m.Positions), "JOINTS_"+strconv.Itoa(set), func(joints origin) ([]scene.Influence, error) {
			return j.readInfluences(joints, weights)
		})
		if influences == nil {
			break
		}
		m.Influences = append(m.Influences, influences)
	}
	offsets := func(at ref) []geom.Vec3f {
		if at == none {
			return nil
		}
		values, err := j.readOffsets(at)
		return fit(j, len(m.Positions), "a morph target", values, err)
	}
	for _, target := range j.Targets {
		morph := scene.MorphTarget{Positions: offsets(target.Position)}
		if m.Normals != nil {
			morph.Normals = offsets(target.Normal)
		}
		m.Targets = append(m.Targets, morph)
	}
}

// attribute returns a value for each of the mesh's vertices, or nil if the attribute is absent or broken.
func attribute[T any](j *job, vertices int, name string, read func(origin) ([]T, error)) []T {
	from, ok := j.origin(name)
	if !ok {
		return nil
	}
	values, err := read(from)
	return fit(j, vertices, name, values, err)
}

func fit[T any](j *job, vertices int, name string, values []T, err error) []T {
	if err == nil && len(values) >= vertices {
		return slices.Clip(values[:vertices])
	}
	err = cmp.Or(err, fmt.Errorf("it has %d values for %d vertices", len(values), vertices))
	j.warnings = append(j.warnings, fmt.Errorf("%s is left out: %w", name, err))
	return nil
}
