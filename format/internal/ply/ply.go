// Package ply reads Stanford PLY files: meshes, strips, edges, point clouds and Gaussian splats, in all three encodings.
//
// Each encoding decodes a block of an element's rows into a table of float64 columns.
// A consumer for each element turns tables into geometry, whatever their encoding.
package ply

import (
	"errors"
	"slices"
	"sync/atomic"

	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/format/internal/cloud"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/format/internal/text"
	"example.com/termrast/scene"
)

// Read reads a PLY file.
func Read(src *source.Source) (*scene.Scene, error) {
	h, err := readHeader(src)
	if err != nil {
		return nil, err
	}
	h.elements = slices.DeleteFunc(h.elements, func(e *element) bool { return e.count == 0 || len(e.properties) == 0 })
	if h.isCompressedSplats() {
		return (&model{src: src, header: h}).readCompressedSplats()
	}
	m, err := h.readRows(src, asWritten)
	// A vertex that is missing before the faces takes the first face for its own.
	if err != nil || m.short != nil && m.spare.Load() || m.cornerless.Load() {
		for _, guess := range [...]reading{wrapped, oneVertexShort} {
			if again, failed := h.readRows(src, guess); failed == nil {
				m, err = again, nil
				break
			}
		}
	}
	if err != nil {
		return nil, err
	}
	if m.spare.Load() {
		src.Warnf("rows hold more values than the header names")
	}
	if m.isFlat {
		src.Warnf("its vertices have no z, so they are drawn in one plane")
	}
	if m.leftOver {
		src.Warnf("the file holds more than its header counts, and the rest is left out")
	}
	if e := m.short; e != nil {
		src.Warnf("the file is one row short: it has %d of the %d rows of %s that its header counts", e.count-1, e.count,
			source.Quote(e.name))
	}
	return m.scene()
}

// reading is a way to take the rows. The first is the quickest and places a fault
// exactly. The others are guesses, which hold only if they account for the whole file.
type reading uint8

const (
	asWritten      reading = iota // each ASCII row has a line, and the file's last row may be missing
	wrapped                       // ASCII rows are told apart by counting their values
	oneVertexShort                // the header counts a vertex too many
)

var errWrongGuess = errors.New("the values are out of step")

func (h *header) readRows(src *source.Source, as reading) (*model, error) {
	if as == wrapped && h.encoding != ascii {
		return nil, errWrongGuess
	}
	m := &model{src: src, header: h, reading: as}
	consumers, err := m.plan()
	if err != nil {
		return nil, err
	}
	offset := h.size
	for i, newConsumer := range consumers {
		e := h.elements[i]
		mayBeShort := as == asWritten && i == len(consumers)-1 && e.count > 1 &&
			(i == 0 || !e.isVertices()) // faces may use the last vertex
		offset, err = m.readElement(e, offset, newConsumer, mayBeShort)
		if err != nil {
			return nil, err
		}
	}
	if as != asWritten && (m.spare.Load() || !h.endsAt(src, offset)) {
		return nil, errWrongGuess
	}
	m.leftOver = len(consumers) == len(h.elements) && !text.EndsAt(src, offset)
	return m, nil
}

// model is what the elements read so far add up to.
type model struct {
	src     *source.Source
	header  *header
	reading reading
	// short is the element that lacks a row, or nil.
	short *element
	// leftOver says that data follows the last element.
	leftOver bool
	// spare says that a line has had more values than its row, and cornerless that a face has had fewer than three corners.
	spare, cornerless atomic.Bool

	vertexCount int
	origin      assemble.Origin
	// vertices has no colours until the end.
	vertices scene.Mesh
	colors   assemble.Colors
	isSplats bool
	// isFlat says that the vertices have no z, as in meshio's 2D meshes.
	isFlat bool

	faces      assemble.Faces
	faceRows   int
	faceColors assemble.Colors
	// corners is in use if faces have texture coordinates, and faces then refers to its vertices.
	corners  assemble.Splitter[scene.UV]
	textures assemble.Runs
	artec    artecMapping

	edges      []uint32
	edgeColors assemble.Colors

	vertexFields, faceFields, edgeFields fields

	materials []*scene.Material
}

// plan returns a way to consume each element, up to the last that is needed.
func (m *model) plan() ([]func() consumer, error) {
	elements := m.header.elements
	vertices := slices.IndexFunc(elements, (*element).isVertices)
	if vertices < 0 {
		return nil, errors.New("nothing to draw: the header counts no vertices")
	}
	m.vertexCount = elements[vertices].count
	if m.reading == oneVertexShort && m.vertexCount > 1 {
		m.short = elements[vertices]
		m.vertexCount--
	}
	textures := m.header.textures
	if len(textures) == 0 && slices.ContainsFunc(elements, func(e *element) bool { return e.name == artecFaces }) {
		textures = artecTextures(m.src)
	}
	for _, name := range textures {
		var material *scene.Material
		if texture := m.src.Texture(".", name); texture != nil {
			material = scene.NewMaterial()
			material.Name, material.BaseColorMap, material.Roughness = texture.Name, &scene.Map{Texture: texture}, 1
		}
		m.materials = append(m.materials, material)
	}

	consumers, needed := make([]func() consumer, len(elements)), 0
	var hasFaces, hasEdges bool
	for i, e := range elements {
		var plan func(*element) (func() consumer, error)
		switch {
		case i == vertices:
			plan = m.planVertices
		case !hasFaces && e.isFaces():
			plan, hasFaces = m.planFaces, true
		case !hasEdges && e.name == "edge" && e.want(false, "vertex1") >= 0 && e.want(false, "vertex2") >= 0:
			plan, hasEdges = m.planEdges, true
		case hasFaces && m.hasTexture() && e.name == artecVertices:
			plan = m.planArtecVertices
		case hasFaces && m.hasTexture() && e.name == artecFaces:
			plan = m.planArtecFaces
		default:
			consumers[i] = func() consumer { return merger(skipTable) }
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
	if m.reading != asWritten { // only the sum of all values shows that none is missing
		return consumers, nil
	}
	return consumers[:needed], nil
}

func (m *model) scene() (*scene.Scene, error) {
	all := &m.vertices
	all.Fields = m.vertexFields.on(scene.OnVertices)
	if len(all.Splats) > 0 {
		for i, c := range m.colors.List { // only now is their scale known
			c.A = all.Colors[i].A
			all.Colors[i] = c
		}
		return m.splatScene(all), nil
	}
	all.Colors = m.colors.List
	var meshes []*scene.Mesh
	lines := m.lines(*all) // first, as the triangles get renumbered
	if m.faces.Len() > 0 {
		var err error
		meshes, err = m.triangles(*all)
		if err != nil {
			return nil, err
		}
	}
	if lines.Count() > 0 {
		meshes = append(meshes, lines)
	}
	if len(meshes) > 0 {
		return m.origin.Scene(meshes...), nil
	}
	all.Kind = scene.Points
	assemble.Paint(all, nil)
	if m.isSplats {
		return m.splatScene(all), nil
	}
	return cloud.NewScene(&m.origin, all), nil
}

func (m *model) splatScene(points *scene.Mesh) *scene.Scene {
	return &scene.Scene{Nodes: []scene.Node{m.origin.Node("", points)}, Up: m.header.splatUp()}
}

func (m *model) triangles(vertices scene.Mesh) ([]*scene.Mesh, error) {
	mesh := &vertices
	m.applyArtec()
	if len(m.corners.Keys) > 0 {
		mesh = mesh.Select(m.corners.Sources)
		mesh.UVs[0] = m.corners.Keys
	}
	mesh.Fields = append(mesh.Fields, m.faceFields.on(scene.OnFaces)...)
	if err := m.faces.Triangulate(m.src, mesh); err != nil {
		return nil, err
	}
	if len(mesh.UVs[0]) == 0 || !m.hasTexture() {
		assemble.Paint(mesh, m.faceColors.List)
		return []*scene.Mesh{mesh}, nil
	}
	m.textures.Extend(0, mesh.Count())
	untextured, showsColors := len(m.materials), false
	m.textures.Regroup(func(number int) int {
		if number < untextured && m.materials[number] != nil {
			return number
		}
		showsColors = true
		return untextured
	})
	if showsColors {
		assemble.Paint(mesh, m.faceColors.List)
	} else {
		mesh.Colors = nil // not worth splitting
	}
	if len(m.textures) > 1 {
		assemble.Shade(mesh) // whole, so that no seam shows between textures
	}
	var meshes []*scene.Mesh
	for _, part := range m.textures.Split(mesh) {
		if part.Group != untextured {
			// Scans carry the same colours twice, and their product is too dark.
			part.Material, part.Colors = m.materials[part.Group], nil
		}
		meshes = append(meshes, part.Mesh)
	}
	return meshes, nil
}

func (m *model) hasTexture() bool {
	return slices.ContainsFunc(m.materials, func(material *scene.Material) bool { return material != nil })
}
