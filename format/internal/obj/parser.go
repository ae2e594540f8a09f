package obj

import (
	"bytes"
	"slices"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/format/internal/text"
	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/scene"
)

// The lists that a corner's numbers refer to.
const (
	position = iota
	uv
	normal
)

// corner holds a number for each list as the file has it: from 1, back from −1, or 0 for none.
type corner [3]int32

type keyword uint8

const (
	face keyword = iota
	polyline
	points
	useMaterial
	materialLibrary
	smoothingGroup
	objectName
	groupName
	vertexPaint
	freeForm
	unknown
)

// statement is a line whose meaning depends on the lines before it.
type statement struct {
	keyword keyword
	// at is the place in the block of what follows the keyword.
	at int
	// corners is the number of its corners, and seen the length of each list in the block so far.
	corners int
	seen    [3]int32
	// count is how many elements it stands for. Faces that are alike and need no resolving make one statement.
	count    int
	resolved bool
}

// parser reads a block's vertices, and leaves its statements for Merge.
type parser struct {
	text.Cursor
	model *model

	positions  []geom.Vec3
	colors     []vertexColor
	uvs        []scene.UV
	normals    []geom.Vec3f
	corners    []corner
	statements []statement
	highest    vertexIndex
}

// vertexIndex is a vertex's number from 1, and the place in the file that names it.
type vertexIndex struct {
	index  int
	offset int64
}

type vertexColor struct {
	vertex int
	rgb    geom.Vec3
}

func (p *parser) Parse(block source.Block) error {
	p.Start(block)
	p.positions, p.colors, p.uvs, p.normals = p.positions[:0], p.colors[:0], p.uvs[:0], p.normals[:0]
	p.corners, p.statements, p.highest = p.corners[:0], p.statements[:0], vertexIndex{}
	// The scanner passes over comments, so it is given the text up to each one that matters.
	for {
		length := bytes.Index(block.Data[p.Pos:], []byte(polypaintMark))
		if length < 0 {
			return p.lines()
		}
		p.Data = block.Data[:p.Pos+length]
		if err := p.lines(); err != nil {
			return err
		}
		p.Data, p.Pos = block.Data, len(p.Data)+len(polypaintMark)
		p.keep(vertexPaint)
	}
}

func (p *parser) lines() error {
	for more := p.NextWord(); more; more = p.NextLine() {
		if err := p.line(); err != nil {
			return err
		}
	}
	return nil
}

func (p *parser) line() error {
	start := p.Pos
	switch word := p.Word(); string(word) {
	case "v":
		return p.vertex()
	case "vt":
		var v [2]float64
		if n := p.Floats(v[:]); n == 0 || n == 1 && p.More() {
			return p.Expected("a texture coordinate")
		}
		p.uvs = append(p.uvs, scene.UV{U: float32(v[0]), V: float32(1 - v[1])})
	case "vn":
		var v [3]float64
		if p.Floats(v[:]) < 3 {
			return p.Expected("a coordinate")
		}
		p.normals = append(p.normals, geom.V(v[0], v[1], v[2]).Narrow())
	case "f", "fo":
		return p.element(face)
	case "l":
		return p.element(polyline)
	case "p":
		return p.element(points)
	case "usemtl":
		p.keep(useMaterial)
	case "mtllib":
		p.keep(materialLibrary)
	case "s":
		p.keep(smoothingGroup)
	case "curv", "surf":
		p.keep(freeForm)
	case "o":
		p.keep(objectName)
	case "g":
		p.keep(groupName)
	default:
		if slices.Contains(skippedKeywords, string(word)) {
			p.Src.NoteNames(readName(&p.Scanner))
			return nil
		}
		p.Pos = start
		if lower := bytes.ToLower(word); len(lower) == len(word) && !bytes.Equal(lower, word) {
			copy(word, lower)
			return p.line()
		}
		p.keep(unknown)
		p.Src.NoteNames(p.Data[start:p.Pos])
	}
	return nil
}

func (p *parser) keep(k keyword) {
	p.statements = append(p.statements, statement{keyword: k, at: p.Pos, seen: [3]int32{position: int32(len(p.positions))}})
	readName(&p.Scanner)
}

// vertex reads x y z, which w, r g b or r g b a may follow.
func (p *parser) vertex() error {
	var v [6]float64
	if p.Floats(v[:3]) < 3 {
		return p.Expected("a coordinate")
	}
	if p.More() && p.Floats(v[3:]) == 3 {
		p.colors = append(p.colors, vertexColor{len(p.positions), geom.V(v[3], v[4], v[5])})
	}
	p.positions = append(grow.By(p.positions, 1), geom.V(v[0], v[1], v[2]))
	return nil
}

func (p *parser) element(k keyword) error {
	at, first := p.Pos, len(p.corners)
	var highest, signs int32
	for p.More() {
		start := p.Pos
		v, vt, vn, ok := p.corner()
		if !ok {
			p.Pos = start
			return p.Expected("a vertex index")
		}
		p.corners = grow.By(p.corners, 1)[:len(p.corners)+1]
		c := &p.corners[len(p.corners)-1]
		c[position], c[uv], c[normal] = v, vt, vn
		highest, signs = max(highest, v), signs|(v-1)|v|vt|vn
	}
	corners := len(p.corners) - first
	if k == face && corners < 3 && p.Block.Last && p.Pos == len(p.Data) {
		return p.Expected("a vertex index")
	}
	resolved := k == face && corners > 0 && signs >= 0 && int64(highest) <= p.model.mostVertices
	if resolved && int(highest) > p.highest.index {
		p.highest = vertexIndex{int(highest), p.Block.Offset + int64(at)}
	}
	if resolved && len(p.statements) > 0 {
		last := &p.statements[len(p.statements)-1]
		if last.resolved && last.corners == corners && (p.corners[first][normal] == 0) == (p.corners[first-corners][normal] == 0) {
			last.count++
			return nil
		}
	}
	seen := [3]int32{int32(len(p.positions)), int32(len(p.uvs)), int32(len(p.normals))}
	p.statements = append(p.statements, statement{keyword: k, at: at, corners: corners, seen: seen, count: 1, resolved: resolved})
	return nil
}

// corner reads v, v/vt, v//vn or v/vt/vn.
func (p *parser) corner() (v, vt, vn int32, ok bool) {
	data, i := p.Data, p.Pos
	first, length := text.Int(data[i:])
	var second, third int
	ok, i = length > 0, i+length
	if i < len(data) && data[i] == '/' {
		second, length = text.Int(data[i+1:])
		i += 1 + length
		if i < len(data) && data[i] == '/' {
			third, length = text.Int(data[i+1:])
			i += 1 + length
			if i < len(data) && data[i] == '/' {
				i++
			}
		}
	}
	p.Pos, v, vt, vn = i, int32(first), int32(second), int32(third)
	return v, vt, vn, ok && int(v) == first && int(vt) == second && int(vn) == third && p.AtBreak()
}
