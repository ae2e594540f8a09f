// Package off reads Geomview's OFF files, with the prefixes ST, C, N and 4.
package off

import (
	"bytes"
	"errors"

	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/format/internal/text"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// maxHeader bounds the comments before the counts.
const maxHeader = 1 << 16

type header struct {
	hasUVs, hasColors, hasNormals, hasW bool
	vertices, faces                     int
}

// model is what the rows read so far add up to.
type model struct {
	header
	origin                         assemble.Origin
	mesh                           scene.Mesh
	faces                          assemble.Faces
	edges                          []uint32
	colors, faceColors, edgeColors assemble.Colors
}

// Read reads an OFF file.
func Read(src *source.Source) (*scene.Scene, error) {
	h, starts, err := readHeader(src)
	if err != nil {
		return nil, err
	}
	m, err := h.readRows(src, starts[0], false)
	for i := 0; err != nil && i < len(starts); i++ {
		// Nearly all writers give each row a line, which is quicker to read and places a fault exactly.
		if again, failed := h.readRows(src, starts[i], true); failed == nil {
			m, err = again, nil
		}
	}
	if err != nil {
		return nil, err
	}
	return m.scene(src)
}

// readRows reads the vertices and faces. Wrapped rows may span lines, and must then account for the whole file.
func (h header) readRows(src *source.Source, offset int64, wrapped bool) (*model, error) {
	m := &model{header: h}
	m.mesh.Positions = make([]geom.Vec3f, 0, min(int64(h.vertices), src.Size()/int64(len("0 0 0\n"))))
	m.faces.Grow(min(h.faces, int(src.Size())/len("3 0 1 2\n")))
	read := func(count int, what string, skipRow func(*text.Unwrapper) bool, newParser func() source.Parser) (err error) {
		rows := text.Rows{Left: count}
		cut := rows.Cut
		if wrapped {
			cut = rows.CutWrapped(skipRow)
		}
		offset, err = src.Stream(offset, cut, newParser)
		if err == nil && rows.Left > 0 {
			err = text.ErrorAt(src, offset, "the file is truncated: it ends after %d of %d %s", count-rows.Left, count, what)
		}
		return err
	}
	cursor := text.Cursor{Src: src}
	err := read(h.vertices, "vertices", h.skipVertex, func() source.Parser { return &vertexParser{Cursor: cursor, model: m} })
	if err == nil {
		err = read(h.faces, "faces", skipFace, func() source.Parser { return &faceParser{Cursor: cursor, model: m} })
	}
	if err == nil && !text.EndsAt(src, offset) {
		if wrapped {
			return nil, errors.New("values are left over")
		}
		src.Warnf("the file holds more than its header counts, and the rest is left out")
	}
	return m, err
}

// Is reports whether a file that begins with head is an OFF file.
func Is(head []byte) bool {
	s := text.Scanner{Data: head}
	s.NextWord()
	_, found := readKeyword(&s)
	return found
}

// readKeyword reads [ST][C][N][4]OFF, which the first count may follow without a space.
func readKeyword(s *text.Scanner) (h header, found bool) {
	start := s.Pos
	word := bytes.ToUpper(s.Word())
	rest := word
	rest, h.hasUVs = bytes.CutPrefix(rest, []byte("ST"))
	rest, h.hasNormals = bytes.CutPrefix(rest, []byte("N"))
	rest, h.hasColors = bytes.CutPrefix(rest, []byte("C"))
	if !h.hasNormals {
		rest, h.hasNormals = bytes.CutPrefix(rest, []byte("N"))
	}
	rest, h.hasW = bytes.CutPrefix(rest, []byte("4"))
	rest, found = bytes.CutPrefix(rest, []byte("OFF"))
	if _, isCount := text.ParseInt(rest); !found || len(rest) > 0 && !isCount && rest[0] != '#' {
		s.Pos = start
		return header{}, false
	}
	s.Pos = start + len(word) - len(rest)
	return h, true
}

// readHeader also returns the offsets at which the rows may start, the likeliest first.
func readHeader(src *source.Source) (h header, starts []int64, err error) {
	c := text.Cursor{Src: src}
	c.Start(source.Block{Data: src.Head(maxHeader), Last: src.Size() <= maxHeader})
	c.NextWord()
	h, _ = readKeyword(&c.Scanner) // it is optional
	c.NextWord()
	if bytes.HasPrefix(c.Data[c.Pos:], []byte("BINARY")) {
		return h, nil, c.Errorf("binary OFF is not supported")
	}
	for _, count := range [...]*int{&h.vertices, &h.faces} {
		c.NextWord()
		var ok bool
		*count, ok = c.Count()
		if !ok {
			return h, nil, c.Expected("the counts of vertices and faces")
		}
	}
	if least := int64(h.vertices) + int64(h.faces); least > src.Size() {
		return h, nil, c.Errorf("the file is truncated: its header claims %d vertices and %d faces, but it has only %d bytes",
			h.vertices, h.faces, src.Size())
	}
	// The count of edges is unused, and may be missing or have its own line. There it looks like the start of a wrapped row.
	if edges := c; !edges.More() && edges.NextWord() {
		if _, ok := edges.Count(); ok && !edges.More() {
			edges.EndLine()
			starts = append(starts, edges.Offset())
		}
	}
	c.EndLine()
	return h, append(starts, c.Offset()), assemble.CheckLimits(h.faces, h.vertices)
}

func (m *model) scene(src *source.Source) (*scene.Scene, error) {
	mesh := &m.mesh
	mesh.Colors = m.colors.Complete(len(mesh.Positions))
	var meshes []*scene.Mesh
	if len(m.edges) > 0 {
		lines := *mesh
		lines.Kind, lines.Indices = scene.Lines, m.edges
		assemble.Paint(&lines, m.edgeColors.Complete(lines.Count()))
		meshes = append(meshes, &lines)
	}
	if m.faces.Len() > 0 {
		if err := m.faces.Triangulate(src, mesh); err != nil {
			return nil, err
		}
	} else if len(meshes) > 0 {
		return m.origin.Scene(meshes...), nil
	} else {
		mesh.Kind = scene.Points
	}
	assemble.Paint(mesh, m.faceColors.Complete(m.faces.Len()))
	return m.origin.Scene(append(meshes, mesh)...), nil
}
