package obj

import (
	"bytes"
	"math"
	"strings"

	"example.com/termrast/format/internal/text"
	"example.com/termrast/geom"
)

// definition is a material as an MTL file states it, by keywords in lower case.
type definition struct {
	name string
	// dir is the MTL file's folder.
	dir string
	// values holds a single number three times.
	values map[string]geom.Vec3
	maps   map[string]mapping
	// byBlender says that Blender wrote it, so that its colours are in linear light.
	byBlender bool
	// tiled says that a map has UDIM tiles.
	tiled bool
}

// mapping is a texture statement.
type mapping struct {
	file          string
	scale, offset [2]float64
	clamp         bool
	strength      float64
}

// parseMTL passes over what it does not know. It reports nothing of the file's
// content, as a model can name any file near it.
func parseMTL(data []byte, dir string) (definitions []*definition) {
	s := text.Scanner{Data: data}
	var d *definition
	more := s.NextWord()
	byBlender := bytes.Contains(data[:s.Pos], []byte("# Blender"))
	for ; more; more = s.NextLine() {
		keyword := strings.ToLower(string(s.Word()))
		if keyword == "newmtl" {
			d = &definition{name: string(s.Rest()), dir: dir, byBlender: byBlender}
			definitions = append(definitions, d)
		} else if d != nil {
			d.parse(keyword, &s)
		}
	}
	return definitions
}

func (d *definition) parse(keyword string, s *text.Scanner) {
	switch keyword {
	case "kd", "ks", "ke", "ns", "d", "tr", "pr", "pm":
		if value, ok := parseValue(s); ok {
			if d.values == nil {
				d.values = map[string]geom.Vec3{}
			}
			d.values[keyword] = value
		}
	case "map_kd", "map_ke", "map_d", "map_pr", "map_pm", "norm", "map_kn", "map_bump", "bump":
		if m := parseMapping(s); m.file != "" {
			if d.maps == nil {
				d.maps = map[string]mapping{}
			}
			d.maps[keyword] = m
			d.tiled = d.tiled || tileToken().MatchString(m.file)
		}
	}
}

// parseValue reads three numbers, or one that stands for all three. Commas may come between them.
func parseValue(s *text.Scanner) (value geom.Vec3, ok bool) {
	var v [3]float64
	start := s.Pos
	n := s.Floats(v[:])
	if n < 3 && s.More() {
		s.EndLine()
		line, _, _ := bytes.Cut(s.Data[start:s.Pos], []byte("#"))
		separator := ", "
		if bytes.Contains(line, []byte(".")) { // so no comma is a decimal one
			separator = ","
		}
		n = (&text.Scanner{Data: bytes.ReplaceAll(line, []byte(separator), []byte(" "))}).Floats(v[:])
	}
	if n < 3 {
		v[1], v[2] = v[0], v[0]
	}
	value = geom.V(v[0], v[1], v[2])
	return value, n > 0 && value.Finite()
}

// parseMapping reads options, and then a file name that may hold spaces.
func parseMapping(s *text.Scanner) mapping {
	m := mapping{scale: [2]float64{1, 1}, strength: 1}
	for {
		start := s.Pos
		switch strings.ToLower(string(s.Word())) {
		case "-s":
			readOption(s, m.scale[:])
		case "-o":
			readOption(s, m.offset[:])
		case "-bm":
			strength := []float64{1}
			readOption(s, strength)
			m.strength = strength[0]
		case "-t", "-mm", "-boost", "-texres":
			readOption(s, nil)
		case "-clamp":
			m.clamp = strings.EqualFold(string(s.Word()), "on")
		case "-blendu", "-blendv", "-cc", "-imfchan", "-type", "-colorspace":
			s.Word()
		default:
			s.Pos = start
			m.file = unquote(string(s.Rest()))
			return m
		}
	}
}

// readOption reads up to three numbers, and keeps those that are sane and fit in values.
func readOption(s *text.Scanner, values []float64) {
	var numbers [3]float64
	count := s.Floats(numbers[:])
	for i, number := range numbers[:min(count, len(values))] {
		if math.Abs(number) < 1e30 {
			values[i] = number
		}
	}
}
