// Package obj reads Wavefront OBJ files and their MTL materials.
//
// Blocks of lines are parsed on all CPUs, and merged in order, since relative indices
// and the current material depend on the lines before. A corner's position, texture
// coordinate and normal have an index each, so each distinct triple becomes a vertex.
package obj

import (
	"strings"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/format/internal/text"
	"example.com/termrast/scene"
)

// Read reads an OBJ file. Its triangles have normals, unless the file asks for flat shading.
func Read(src *source.Source) (*scene.Scene, error) {
	m := newModel(src)
	newParser := func() source.Parser { return &parser{Cursor: text.Cursor{Src: src}, model: m} }
	if _, err := src.Stream(0, text.WholeLines, newParser); err != nil {
		return nil, err
	}
	return m.scene()
}

// Is reports whether a file that begins with head has a line that only OBJ would have.
func Is(head []byte) bool {
	s := text.Scanner{Data: head}
	for more := text.Looks(head) && s.NextWord(); more; more = s.NextLine() {
		switch strings.ToLower(string(s.Word())) {
		case "mtllib":
			return true
		case "v", "vn":
			if s.Floats(make([]float64, 3)) == 3 {
				return true
			}
		}
	}
	return false
}
