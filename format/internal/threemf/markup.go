package threemf

import (
	"bytes"

	"example.com/termrast/format/internal/source"
)

// markup passes the tag, comment or declaration at start, and reports whether it is a start tag.
func (s *scanner) markup() bool {
	for {
		rest, length := s.window[s.start:], 0
		switch {
		case len(rest) < 2:
		case !endsName[rest[1]] && rest[1] != '!' && rest[1] != '?':
			length = s.startTag(rest)
			if length > 0 {
				s.at = s.start + length
				return s.err == nil
			}
		case rest[1] == '/':
			length = lengthThrough(rest, ">")
			if length > 0 {
				s.depth--
			}
		case rest[1] == '?':
			length = lengthThrough(rest, "?>")
		case bytes.HasPrefix(rest, []byte("<!--")):
			length = lengthThrough(rest, "-->")
		case bytes.HasPrefix(rest, []byte("<![CDATA[")):
			length = lengthThrough(rest, "]]>")
		case rest[1] == '!':
			length = lengthThrough(rest, ">")
		default: // a "<" that a writer left unescaped in text
			length = 1
		}
		if length > 0 {
			s.at = s.start + length
			return false
		}
		if !s.refill() {
			s.failf("the XML ends too soon, within a tag")
			return false
		}
	}
}

// lengthThrough returns the length of b up to and with end, or 0 if it lacks that.
func lengthThrough(b []byte, end string) int {
	if i := bytes.Index(b, []byte(end)); i >= 0 {
		return i + len(end)
	}
	return 0
}

var endsName = [256]bool{' ': true, '\t': true, '\r': true, '\n': true, '/': true, '>': true, '<': true, '=': true, '"': true, '\'': true}

// startTag parses the start tag that b begins with. It returns its length, or 0 if b ends within it.
func (s *scanner) startTag(b []byte) int {
	local, i := 1, 1
	for ; i < len(b) && !endsName[b[i]]; i++ {
		if b[i] == ':' {
			local = i + 1
		}
	}
	s.name, s.attributes = b[local:i], s.attributes[:0]
	for {
		i = skipSpace(b, i)
		if i+1 >= len(b) && (i >= len(b) || b[i] != '>') {
			return 0
		}
		s.empty = b[i] == '/' && b[i+1] == '>'
		if s.empty {
			return i + 2
		}
		if b[i] == '>' {
			s.depth++
			return i + 1
		}
		first := i
		for i < len(b) && !endsName[b[i]] {
			i++
		}
		name := b[first:i]
		equals := skipSpace(b, i)
		open := skipSpace(b, equals+1)
		if open >= len(b) {
			return 0
		}
		if b[equals] != '=' || b[open] != '"' && b[open] != '\'' || len(s.attributes) == maxAttributes {
			s.failf("the attributes of %s are malformed", source.Quote(s.name))
			return i
		}
		for i = open + 1; i < len(b) && b[i] != b[open]; {
			i++
		}
		s.attributes = append(s.attributes, attribute{name, b[open+1 : i]})
		i++
	}
}

func skipSpace(b []byte, i int) int {
	for i < len(b) && b[i] <= ' ' {
		i++
	}
	return i
}
