// Package vtk reads the Visualization Toolkit's files, legacy and XML, as "VTK File Formats" specifies them.
//
// Both are parsed into a dataset. Its volume cells are shown by their outer faces, and kept for sections.
package vtk

import (
	"bytes"

	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/internal/lazy"
	"example.com/termrast/scene"
)

func isLegacy(head []byte) bool {
	return bytes.HasPrefix(bytes.ToLower(bytes.TrimSpace(head[:min(len(head), 64)])), []byte("# vtk datafile"))
}

var xmlStart = lazy.Regexp(`^\s*((<\?[^>]*>|<!--(?s:.*?)-->)\s*)*<VTKFile\s`)

// Is reports whether a file begins as either kind does.
func Is(head []byte) bool { return isLegacy(head) || xmlStart().Match(head) }

// Read reads a file of either kind.
func Read(src *source.Source) (*scene.Scene, error) {
	data, err := src.Bytes()
	if err != nil {
		return nil, err
	}
	r := reader{src: src, opened: map[string]bool{}}
	if err := r.readFile(data, ".", "", scene.Root); err != nil {
		return nil, err
	}
	s := &scene.Scene{Nodes: r.nodes}
	s.Up = assemble.GuessUp(source.Meshes(s)...)
	return s, nil
}
