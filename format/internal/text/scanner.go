package text

import "bytes"

// Scanner reads words and numbers from lines that end in LF, CRLF or CR. Its
// methods stay within the current line, which a final backslash continues.
type Scanner struct {
	Data []byte
	Pos  int
}

// SkipSpace moves to the next word or to the end of the line.
func (s *Scanner) SkipSpace() {
	if s.Pos < len(s.Data) && kinds[s.Data[s.Pos]] >= blank {
		s.skipSpace()
	}
}

func (s *Scanner) skipSpace() {
	data, i := s.Data, s.Pos
	for i < len(data) && kinds[data[i]] >= blank {
		if data[i] == ' ' {
			i++
		} else if n := spaceLength(data[i:]); n > 0 {
			i += n
		} else {
			break
		}
	}
	s.Pos = i
}

// The kinds of byte. A byte that is unsure may begin a space of several bytes.
const (
	plain = iota
	lineEnd
	blank
	unsure
)

var kinds = [256]uint8{
	0: blank, '\t': blank, '\v': blank, '\f': blank, 0x1a: blank, ' ': blank, // 0x1a ends DOS files
	'\n': lineEnd, '\r': lineEnd,
	'\\': unsure, 0xc2: unsure, 0xef: unsure,
}

// spaceLength returns the length of the space that b begins with, or 0.
func spaceLength(b []byte) int {
	switch kinds[b[0]] {
	case blank:
		return 1
	case unsure:
		// Pasted text brings no-break spaces, and joined files bring byte-order marks.
		for _, space := range [...]string{"\u00a0", "\ufeff"} {
			if bytes.HasPrefix(b, []byte(space)) {
				return len(space)
			}
		}
		if rest := bytes.TrimLeft(b[1:], " \t"); b[0] == '\\' && len(rest) > 0 && kinds[rest[0]] == lineEnd {
			if bytes.HasPrefix(rest, []byte("\r\n")) {
				rest = rest[1:]
			}
			return len(b) - len(rest) + 1
		}
	}
	return 0
}

// More reports whether the line has another word before its end or its # comment.
func (s *Scanner) More() bool {
	s.SkipSpace()
	return s.Pos < len(s.Data) && s.Data[s.Pos] != '#' && kinds[s.Data[s.Pos]] != lineEnd
}

// AtBreak reports whether a word may end where the scanner stands.
func (s *Scanner) AtBreak() bool { return s.breaksAt(s.Pos) }

func (s *Scanner) breaksAt(i int) bool {
	return i == len(s.Data) || s.Data[i] <= ' ' || s.Data[i] == '#' || spaceLength(s.Data[i:]) > 0
}

// Word returns the next word, which is empty at the end of the line.
func (s *Scanner) Word() []byte {
	s.SkipSpace()
	start, i := s.Pos, s.Pos
	for i < len(s.Data) && (kinds[s.Data[i]] == plain || kinds[s.Data[i]] == unsure && spaceLength(s.Data[i:]) == 0) {
		i++
	}
	s.Pos = i
	return s.Data[start:i]
}

// Rest returns the rest of the line without the space around it.
func (s *Scanner) Rest() []byte {
	s.SkipSpace()
	start, end := s.Pos, s.Pos
	for len(s.Word()) > 0 {
		end = s.Pos
	}
	return s.Data[start:end]
}

// Floats fills values with as many numbers as follow, and returns how many.
// It stops before a word that is not a number.
func (s *Scanner) Floats(values []float64) int {
	for i := range values {
		if rest := s.Data[s.Pos:]; len(rest) > len(window{}) {
			skip := bit(rest[0] == ' ')
			if value, length := plainFloat((*window)(rest[skip:])); length > 0 && rest[skip+length] <= ' ' {
				values[i] = value
				s.Pos += skip + length
				continue
			}
		}
		s.SkipSpace()
		value, length := Float(s.Data[s.Pos:])
		if length == 0 || !s.breaksAt(s.Pos+length) {
			return i
		}
		values[i] = value
		s.Pos += length
	}
	return len(values)
}

// Int reads the next word if it is a whole number, and otherwise stops before it.
func (s *Scanner) Int() (value int, ok bool) {
	s.SkipSpace()
	value, length := Int(s.Data[s.Pos:])
	if length == 0 || !s.breaksAt(s.Pos+length) {
		return 0, false
	}
	s.Pos += length
	return value, true
}

// Count is [Scanner.Int] for a number that may not be negative.
func (s *Scanner) Count() (count int, ok bool) {
	if s.More() && s.Data[s.Pos] == '-' {
		return 0, false
	}
	return s.Int()
}

// EndLine moves to the end of the line, taking no backslash to continue it.
func (s *Scanner) EndLine() {
	i := s.Pos
	for i < len(s.Data) && kinds[s.Data[i]] != lineEnd {
		i++
	}
	s.Pos = i
}

// NextWord moves to the next word on this line or a later one, passing over
// comments, and reports whether there is one.
func (s *Scanner) NextWord() bool {
	i := s.Pos
	for i < len(s.Data) && (s.Data[i] == ' ' || kinds[s.Data[i]] == lineEnd) {
		i++
	}
	s.Pos = i
	if i < len(s.Data) && kinds[s.Data[i]] == plain && s.Data[i] != '#' {
		return true
	}
	for !s.More() {
		s.EndLine()
		if s.Pos == len(s.Data) {
			return false
		}
		s.Pos++
	}
	return true
}

// NextLine leaves this line for the first word of a later one, and reports whether there is one.
func (s *Scanner) NextLine() bool {
	s.EndLine()
	return s.NextWord()
}
