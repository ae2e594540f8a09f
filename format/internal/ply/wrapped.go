package ply

import (
	"example.com/termrast/format/internal/source"
	"example.com/termrast/format/internal/text"
)

// unwrapRows cuts as many of an element's rows as are left, however they lie on lines.
// It rewrites the space between values so that each row has a line of its own.
func unwrapRows(e *element, left *int) source.Cutter {
	return func(data []byte, atEnd bool) (length int, done bool) {
		length, _ = text.WholeLines(data, atEnd)
		s, end := text.Scanner{Data: data[:length]}, 0
		for ; *left > 0 && unwrapRow(&s, e); *left-- {
			end = s.Pos
		}
		return end, *left == 0
	}
}

// unwrapRow passes one row, and reports whether it is whole.
func unwrapRow(s *text.Scanner, e *element) bool {
	space := byte('\n')
	next := func() []byte {
		from := s.Pos
		s.NextWord()
		for i := from; i < s.Pos; i++ {
			s.Data[i] = space
		}
		space = ' '
		return s.Word()
	}
	for _, p := range e.properties {
		first := next()
		if len(first) == 0 {
			return false
		}
		if p.length == 0 {
			continue
		}
		for count, _ := text.ParseInt(first); count > 0; count-- { // the parser meets a bad count again
			if len(next()) == 0 {
				return false
			}
		}
	}
	return true
}

// endsAt reports whether no value follows offset closely.
func endsAt(src *source.Source, offset int64) bool {
	rest := make([]byte, 4096)
	n, _ := src.ReadAt(rest, offset)
	return !(&text.Scanner{Data: rest[:n]}).NextWord()
}
