package obj

import (
	"bytes"
	"math"
	"strings"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/format/internal/text"
)

// mapping is a texture statement.
type mapping struct {
	file          string
	scale, offset [2]float64
	clamp         bool
	strength      float64
}

// parseMapping reads options, and then a file name that may hold spaces. If src
// has no such file in dir, more options or a comment may follow the name's extension.
func parseMapping(s *text.Scanner, src *source.Source, dir string) mapping {
	m := mapping{scale: [2]float64{1, 1}, strength: 1}
	m.readOptions(s)
	rest := text.Scanner{Data: readName(s)}
	m.file = source.Unquote(string(rest.Data))
	for word := rest.Word(); len(word) > 0 && rest.Pos < len(rest.Data); word = rest.Word() {
		if !bytes.Contains(word, []byte(".")) {
			continue
		}
		short, name := m, rest.Data[:rest.Pos]
		short.readOptions(&rest)
		if rest.More() {
			continue
		}
		if !src.HasTexture(dir, m.file) {
			short.file = source.Unquote(string(name))
			return short
		}
		break
	}
	return m
}

// readOptions stops before the first word that is not one.
func (m *mapping) readOptions(s *text.Scanner) {
	for {
		start := s.Pos
		switch strings.ToLower(string(s.Word())) {
		case "-s":
			readNumbers(s, 3, &m.scale[0], &m.scale[1])
		case "-o":
			readNumbers(s, 3, &m.offset[0], &m.offset[1])
		case "-t":
			readNumbers(s, 3)
		case "-mm":
			readNumbers(s, 2)
		case "-bm":
			readNumbers(s, 1, &m.strength)
		case "-boost", "-texres":
			readNumbers(s, 1)
		case "-clamp":
			m.clamp = strings.EqualFold(string(s.Word()), "on")
		case "-blendu", "-blendv", "-cc", "-imfchan", "-type", "-colorspace":
			s.Word()
		default:
			s.Pos = start
			return
		}
	}
}

// readNumbers reads no more than an option takes, as a file's name may begin with one. It keeps the first ones if they are sane.
func readNumbers(s *text.Scanner, most int, kept ...*float64) {
	var numbers [3]float64
	count := s.Floats(numbers[:most])
	for i, number := range numbers[:min(count, len(kept))] {
		if math.Abs(number) < 1e30 {
			*kept[i] = number
		}
	}
}
