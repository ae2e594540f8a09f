package threemf

import (
	"bytes"
	"encoding/hex"
	"html"
	"image/color"
	"math"
	"strconv"
	"strings"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/format/internal/text"
	"example.com/termrast/geom"
)

// none stands for an id or index that is not given.
const none = -1

// value returns an attribute of the present tag as it is written, or nil. A name such as ":path" matches under any prefix.
func (s *scanner) value(name string) []byte {
	for _, a := range s.attributes {
		// Most names differ in their last letter, which is quicker to compare.
		extra := len(a.name) - len(name)
		if (extra == 0 || extra > 0 && name[0] == ':') && a.name[len(a.name)-1] == name[len(name)-1] && string(a.name[extra:]) == name {
			return a.value
		}
	}
	return nil
}

func (s *scanner) string(name string) string { return html.UnescapeString(string(s.value(name))) }

func (s *scanner) badValue(name, want string) {
	if value := s.value(name); value != nil {
		s.failf("%s of <%s> is %s, not %s", name, s.name, source.Quote(value), want)
	} else {
		s.failf("<%s> lacks %s", s.name, name)
	}
}

func (s *scanner) float(name string) float64 {
	value, ok := text.ParseFloat(s.value(name))
	if !ok {
		s.badValue(name, "a number")
	}
	return value
}

// index returns an id or index that must be there.
func (s *scanner) index(name string) int32 {
	value := parseIndex(s.value(name))
	if value == none {
		s.badValue(name, "a whole number from 0 up")
	}
	return value
}

// optionalIndex returns an id or index, or none.
func (s *scanner) optionalIndex(name string) int32 { return parseIndex(s.value(name)) }

func parseIndex(b []byte) int32 {
	if value, ok := text.ParseInt(b); ok && value >= 0 && value <= math.MaxInt32 {
		return int32(value)
	}
	return none
}

// floats appends a list of numbers, up to the capacity of list.
func (s *scanner) floats(list []float64, name string) []float64 {
	for field := range bytes.FieldsSeq(s.value(name)) {
		value, ok := text.ParseFloat(field)
		if !ok || value*0 != 0 || len(list) == cap(list) {
			s.badValue(name, "a list of up to "+strconv.Itoa(cap(list))+" finite numbers")
			break
		}
		list = append(list, value)
	}
	return list
}

func (s *scanner) transform() geom.Matrix {
	switch n := s.floats(make([]float64, 0, 12), "transform"); len(n) {
	case 0:
	case 12:
		return geom.FromColumns(geom.V(n[0], n[1], n[2]), geom.V(n[3], n[4], n[5]), geom.V(n[6], n[7], n[8]), geom.V(n[9], n[10], n[11]))
	default:
		s.badValue("transform", "12 numbers")
	}
	return geom.Identity()
}

// parseColor reads #RRGGBB or #RRGGBBAA. Anything else gives white.
func parseColor(written string) (c color.NRGBA, ok bool) {
	digits := strings.TrimPrefix(strings.TrimSpace(written), "#")
	channels := [4]byte{3: 255}
	if len(digits) != 6 && len(digits) != 8 {
		return white, false
	}
	if _, err := hex.Decode(channels[:], []byte(digits)); err != nil {
		return white, false
	}
	return color.NRGBA{channels[0], channels[1], channels[2], channels[3]}, true
}

var white = color.NRGBA{255, 255, 255, 255}

// opaque drops a colour's alpha, which counts only where it is laid over another.
func opaque(c color.NRGBA) color.NRGBA { return color.NRGBA{c.R, c.G, c.B, 255} }
