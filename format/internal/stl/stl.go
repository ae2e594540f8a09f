// Package stl reads STL files, ASCII and binary. It welds their corners and
// ignores their normals, which are often zero or wrong.
package stl

import (
	"bytes"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/format/internal/text"
	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh"
	"example.com/termrast/scene"
)

// Read reads an STL file.
func Read(src *source.Source) (*scene.Scene, error) {
	read := readBinary
	if !IsBinary(src) && text.Looks(src.Head(512)) {
		read = readASCII
	}
	s, err := read(src)
	if err != nil {
		return nil, err
	}
	s.Up = geom.Z
	return s, nil
}

// shaded returns the welder's triangles with smooth normals.
func shaded(w *mesh.Welder) *scene.Mesh {
	m, normals := w.Smooth(scene.CreaseDegrees)
	return &scene.Mesh{Positions: m.Positions, Indices: m.Indices, Normals: normals}
}

// IsASCII reports whether a file that begins with head is an ASCII STL file.
func IsASCII(head []byte) bool {
	s := text.Scanner{Data: head}
	s.NextWord()
	first := bytes.ToLower(s.Word())
	return (bytes.HasPrefix(first, []byte("solid")) || string(first) == "facet") && text.Looks(head)
}
