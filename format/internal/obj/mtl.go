package obj

import (
	"bytes"
	"cmp"
	"strings"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/format/internal/text"
	"example.com/termrast/geom"
)

// definition is a material as an MTL file states it, by keywords in lower case.
type definition struct {
	name string
	file *mtlFile
	// dir is the MTL file's folder.
	dir string
	// values holds a single number three times.
	values map[string]geom.Vec3
	maps   map[string]mapping
	// byBlender says that Blender wrote it, so that its colours are in linear light.
	byBlender bool
	// principled says that it is also from 2.80 or later, which has its own uses for Ka and some maps.
	principled bool
	// tiled says that a map has UDIM tiles.
	tiled bool
}

// principledMaps holds the keywords that Blender writes, from 2.80 on, for the maps that the PBR extension has its own for.
var principledMaps = map[string]string{"map_ns": "map_pr", "refl": "map_pm", "map_refl": "map_pm"}

// parseMTL passes over what it does not know. It reports nothing of the file's
// content, as a model can name any file near it. recent is false if the model's header names a Blender before 2.80.
func parseMTL(src *source.Source, data []byte, dir string, recent bool) (definitions []*definition) {
	s := text.Scanner{Data: data}
	var d *definition
	more := s.NextWord()
	byBlender := bytes.Contains(data[:s.Pos], []byte("# Blender"))
	for ; more; more = s.NextLine() {
		keyword := strings.ToLower(string(s.Word()))
		if keyword == "newmtl" {
			d = &definition{name: string(readName(&s)), dir: dir, byBlender: byBlender, principled: byBlender && recent}
			definitions = append(definitions, d)
		} else if d != nil {
			d.parse(src, keyword, &s)
		}
	}
	return definitions
}

func (d *definition) parse(src *source.Source, keyword string, s *text.Scanner) {
	if d.principled {
		keyword = cmp.Or(principledMaps[keyword], keyword)
	}
	switch keyword {
	case "kd", "ks", "ke", "ns", "d", "tr", "pr", "pm", "ka", "illum":
		if value, ok := parseValue(s); ok {
			if d.values == nil {
				d.values = map[string]geom.Vec3{}
			}
			d.values[keyword] = value
		}
	case "map_kd", "map_ke", "map_d", "map_pr", "map_pm", "norm", "map_kn", "map_bump", "bump":
		if m := parseMapping(s, src, d.dir); m.file != "" {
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
		oneWord := len(bytes.Fields(line)) == 1
		if bytes.Contains(line, []byte(".")) || oneWord && bytes.Count(line, []byte(",")) == 2 { // so no comma is a decimal one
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
