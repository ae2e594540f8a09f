package ply

import (
	"bytes"
	"slices"
	"strings"

	"example.com/termrast/format/internal/numeric"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/format/internal/text"
	"example.com/termrast/scene"
)

const (
	maxHeader   = 1 << 20
	maxElements = 256
)

type header struct {
	encoding encoding
	elements []*element
	// textures holds the names in MeshLab's TextureFile comments.
	textures []string
	// saysZUp is whether it has Nerfstudio's comment to that effect.
	saysZUp bool
	// size is the offset of the first row.
	size   int64
	warned bool
}

type encoding uint8

const (
	ascii encoding = iota + 1
	littleEndian
	bigEndian
)

type element struct {
	name       string
	count      int
	properties []property
}

type property struct {
	// name is in lower case, and spelling as the file has it.
	name, spelling string
	kind           numeric.Type
	// length is the kind of a list's length, and 0 for a single value.
	length numeric.Type
	// wanted tells the decoders to fill its column, and isField that it means nothing to the geometry.
	wanted, isField bool
	// wrap is added to a negative value in text, for a signed type that is read as unsigned.
	wrap float64
}

func (e *element) isVertices() bool { return e.name == "vertex" || e.name == "vertices" }

func (e *element) isFaces() bool {
	return e.name == "face" || e.name == "faces" || e.name == "tristrips"
}

// find returns the place of the first single value or list that has one of the names, or −1.
func (e *element) find(list bool, names ...string) int {
	for _, name := range names {
		if i := slices.IndexFunc(e.properties, func(p property) bool { return p.name == name && (p.length != 0) == list }); i >= 0 {
			return i
		}
	}
	return -1
}

// want is find for a property that is to be decoded.
func (e *element) want(list bool, names ...string) int {
	i := e.find(list, names...)
	if i >= 0 {
		e.properties[i].wanted = true
	}
	return i
}

// Is reports whether a file that begins with head is a PLY file.
func Is(head []byte) bool {
	s := text.Scanner{Data: head}
	s.NextWord()
	return bytes.EqualFold(s.Word(), []byte("ply"))
}

func readHeader(src *source.Source) (*header, error) {
	head := src.Head(4096)
	if !bytes.Contains(head[:max(len(head)-64, 0)], []byte("end_header")) {
		head = src.Head(maxHeader)
	}
	c := text.Cursor{Src: src}
	c.Start(source.Block{Data: head, Last: int64(len(head)) == src.Size()})
	c.NextWord()
	if !Is(head) {
		return nil, c.Expected(`"ply"`)
	}
	h := &header{}
	for c.NextLine() {
		start := c.Pos
		keyword := lowerWord(&c)
		if _, isNumber := text.ParseFloat([]byte(keyword)); isNumber {
			c.Pos = start
			break
		}
		if keyword == "end_header" {
			return h, h.end(&c)
		}
		if err := h.parse(&c, keyword); err != nil {
			return nil, err
		}
	}
	return nil, c.Expected("end_header")
}

// end passes exactly one line ending. After a CR, an LF is part of it only if
// the header has others: otherwise it is the first byte of the data.
func (h *header) end(c *text.Cursor) error {
	if h.encoding == 0 {
		return c.Errorf("the header has no format line")
	}
	c.EndLine()
	if bytes.HasPrefix(c.Data[c.Pos:], []byte("\r\n")) && bytes.IndexByte(c.Data[:c.Pos], '\n') >= 0 {
		c.Pos++
	}
	h.size = int64(min(c.Pos+1, len(c.Data)))
	return nil
}

func (h *header) parse(c *text.Cursor, keyword string) error {
	switch keyword {
	case "format":
		start := c.Pos
		h.encoding = encoding(1 + slices.Index([]string{"ascii", "binary_little_endian", "binary_big_endian"}, lowerWord(c)))
		if h.encoding == 0 {
			c.Pos = start
			return c.Expected("ascii, binary_little_endian or binary_big_endian")
		}
	case "element":
		name := lowerWord(c)
		count, ok := c.Count()
		if !ok {
			return c.Expected("a count")
		}
		if len(h.elements) == maxElements {
			return c.Errorf("%w of %d elements", scene.ErrLimit, maxElements)
		}
		h.elements = append(h.elements, &element{name: name, count: count})
	case "property":
		if len(h.elements) == 0 {
			return c.Errorf("a property comes before any element")
		}
		p, err := parseProperty(c)
		e := h.elements[len(h.elements)-1]
		e.properties = append(e.properties, p)
		return err
	case "comment":
		switch lowerWord(c) {
		case "texturefile":
			h.textures = append(h.textures, source.Unquote(string(c.Rest())))
		case "vertical":
			h.saysZUp = lowerWord(c) == "axis:" && lowerWord(c) == "z"
		}
	case "obj_info":
	default:
		if !h.warned {
			c.Src.Warnf("%v", c.Errorf("left out header lines that are not PLY, the first beginning with %s", source.Quote(keyword)))
		}
		h.warned = true
	}
	return nil
}

func parseProperty(c *text.Cursor) (p property, err error) {
	start := c.Pos
	if lowerWord(c) == "list" {
		p.length, err = parseKind(c)
	} else {
		c.Pos = start
	}
	if err != nil {
		return p, err
	}
	p.kind, err = parseKind(c)
	p.spelling = string(c.Word())
	p.name = strings.ToLower(p.spelling)
	return p, err
}

func parseKind(c *text.Cursor) (numeric.Type, error) {
	start := c.Pos
	if k := types[lowerWord(c)]; k != 0 {
		return k, nil
	}
	c.Pos = start
	return 0, c.Expected("a type such as float")
}

func lowerWord(c *text.Cursor) string { return strings.ToLower(string(c.Word())) }
