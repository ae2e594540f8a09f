package text

import "example.com/termrast/format/internal/source"

// Unwrapper reads the values of one row, however they lie on lines. It
// rewrites the space before each, so that the row has a line of its own.
type Unwrapper struct {
	Scanner
	space byte
}

// Value returns the row's next value, which is empty where the data ends.
func (u *Unwrapper) Value() []byte {
	from := u.Pos
	u.NextWord()
	for i := from; i < u.Pos; i++ {
		u.Data[i] = u.space
	}
	u.space = ' '
	return u.Word()
}

// Skip passes count values, and reports whether there were so many.
func (u *Unwrapper) Skip(count int) bool {
	for count > 0 && len(u.Value()) > 0 {
		count--
	}
	return count <= 0
}

// SkipList is Skip for a count and that many values. A bad count is left for the parser to meet.
func (u *Unwrapper) SkipList() bool {
	first := u.Value()
	count, _ := ParseInt(first)
	return len(first) > 0 && u.Skip(count)
}

// CutWrapped returns a cutter for rows that are told apart by counting their
// values, and not by lines. skipRow passes one, and reports whether it is whole.
func (r *Rows) CutWrapped(skipRow func(*Unwrapper) bool) source.Cutter {
	return func(data []byte, atEnd bool) (length int, done bool) {
		whole, _ := WholeLines(data, atEnd)
		u := Unwrapper{Scanner: Scanner{Data: data[:whole]}}
		for ; r.Left > 0; r.Left-- {
			u.space = '\n'
			if !skipRow(&u) {
				break
			}
			length = u.Pos
		}
		return length, r.Left == 0
	}
}

// EndsAt reports whether nothing but space, padding and comments closely follows offset.
func EndsAt(src *source.Source, offset int64) bool {
	rest := make([]byte, 4096)
	n, _ := src.ReadAt(rest, offset)
	s := Scanner{Data: rest[:n]}
	for more := s.NextWord(); more; more = s.NextLine() {
		if string(s.Word()) != "comment" {
			return false
		}
	}
	return true
}
