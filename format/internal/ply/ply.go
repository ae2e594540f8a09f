// Package ply reads Stanford PLY files: meshes, strips, edges and point clouds, in all three encodings.
//
// Each encoding decodes a block of an element's rows into a table of float64 columns.
// A consumer for each element turns tables into geometry, whatever their encoding.
package ply

import (
	"errors"
	"slices"
	"sync/atomic"

	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/scene"
)

// Read reads a PLY file.
func Read(src *source.Source) (*scene.Scene, error) {
	h, err := readHeader(src)
	if err != nil {
		return nil, err
	}
	h.elements = slices.DeleteFunc(h.elements, func(e *element) bool { return e.count == 0 || len(e.properties) == 0 })
	m, err := h.readRows(src)
	if err != nil && h.encoding == ascii {
		// Nearly all writers give each row a line, which is quicker to read and places a fault exactly.
		h.wrapped = true
		if again, failed := h.readRows(src); failed == nil {
			m, err = again, nil
		}
	}
	if err != nil {
		return nil, err
	}
	return m.scene()
}

func (h *header) readRows(src *source.Source) (*model, error) {
	m := &model{src: src, header: h}
	consumers, err := m.plan()
	if err != nil {
		return nil, err
	}
	offset := h.size
	for i, newConsumer := range consumers {
		offset, err = m.readElement(h.elements[i], offset, newConsumer)
		if err != nil {
			return nil, err
		}
	}
	if m.spare.Load() {
		src.Warnf("rows hold more values than the header names")
	}
	if h.wrapped && !endsAt(src, offset) {
		return nil, errors.New("values are left over")
	}
	return m, nil
}

// model is what the elements read so far add up to.
type model struct {
	src    *source.Source
	header *header
	// spare says that a line has had more values than its row.
	spare atomic.Bool

	vertexCount int
	origin      assemble.Origin
	// vertices has no colours until the end.
	vertices scene.Mesh
	colors   assemble.Colors

	faces      assemble.Faces
	faceColors assemble.Colors
	// corners is in use if faces have texture coordinates, and faces then refers to its vertices.
	corners  assemble.Splitter[scene.UV]
	textures assemble.Runs
	edges    []uint32

	materials []*scene.Material
}

// plan returns a way to consume each element, up to the last that is needed.
func (m *model) plan() ([]func() consumer, error) {
	elements := m.header.elements
	vertices := slices.IndexFunc(elements, func(e *element) bool { return e.name == "vertex" || e.name == "vertices" })
	if vertices < 0 {
		return nil, errors.New("nothing to draw: the header counts no vertices")
	}
	m.vertexCount = elements[vertices].count
	for _, name := range m.header.textures {
		var material *scene.Material
		if texture := m.src.Texture(".", name); texture != nil {
			material = scene.NewMaterial()
			material.Name, material.BaseColorMap, material.Roughness = texture.Name, &scene.Map{Texture: texture}, 1
		}
		m.materials = append(m.materials, material)
	}

	consumers, needed, hasFaces := make([]func() consumer, len(elements)), 0, false
	for i, e := range elements {
		var plan func(*element) (func() consumer, error)
		switch {
		case i == vertices:
			plan = m.planVertices
		case !hasFaces && (e.name == "face" || e.name == "faces" || e.name == "tristrips"):
			plan, hasFaces = m.planFaces, true
		case e.name == "edge" && e.want(false, "vertex1") >= 0 && e.want(false, "vertex2") >= 0:
			plan = m.planEdges
		default:
			consumers[i] = func() consumer { return skipper{} }
			continue
		}
		err := m.header.checkRoom(m.src, e)
		if err == nil {
			consumers[i], err = plan(e)
		}
		if err != nil {
			return nil, err
		}
		needed = i + 1
	}
	if m.header.wrapped { // only the sum of all values shows that none is missing
		return consumers, nil
	}
	return consumers[:needed], nil
}

func (m *model) scene() (*scene.Scene, error) {
	all := &m.vertices
	all.Colors = m.colors.List
	var meshes []*scene.Mesh
	if m.faces.Len() > 0 {
		var err error
		meshes, err = m.triangles(*all)
		if err != nil {
			return nil, err
		}
	}
	// Edges that come with faces mostly repeat the faces' own.
	if len(meshes) == 0 {
		all.Kind = scene.Points
		if len(m.edges) > 0 {
			all.Kind, all.Indices = scene.Lines, m.edges
		}
		assemble.Paint(all, nil)
		meshes = append(meshes, all)
	}
	return m.origin.Scene(meshes...), nil
}

func (m *model) triangles(vertices scene.Mesh) ([]*scene.Mesh, error) {
	mesh := &vertices
	if len(m.corners.Keys) > 0 {
		mesh = mesh.Select(m.corners.Sources)
		mesh.UVs[0] = m.corners.Keys
	}
	var err error
	mesh.Indices, err = m.faces.Indices(m.src, mesh.Positions)
	if err != nil {
		return nil, err
	}
	if len(mesh.UVs[0]) == 0 || !m.hasTexture() {
		assemble.Paint(mesh, m.faceColors.List)
		return []*scene.Mesh{mesh}, nil
	}
	mesh.Colors = nil // scans carry the same colours twice, and their product is too dark
	m.textures.Extend(0, len(mesh.Indices))
	if len(m.textures) > 1 {
		assemble.Shade(mesh) // whole, so that no seam shows between textures
	}
	return m.textures.Split(mesh, func(number int) *scene.Material {
		if number < len(m.materials) {
			return m.materials[number]
		}
		return nil
	}), nil
}

func (m *model) hasTexture() bool {
	return slices.ContainsFunc(m.materials, func(material *scene.Material) bool { return material != nil })
}
