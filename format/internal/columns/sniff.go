package columns

// A table is found in the start of a file. The first line that some separator parts into three numbers or more
// is the first row, unless the next one has another shape, as after a title of numbers. The line above it may be a header.

import (
	"bytes"
	"slices"

	"example.com/termrast/format/internal/cloud"
	"example.com/termrast/format/internal/text"
)

// sample is the table at the start of a file.
type sample struct {
	Table
	// above holds the lines before the first row that are not empty, and rows the cells of the first rows.
	above [][]byte
	rows  [][][]byte
}

// sniff returns nil if head has no row of three numbers.
func sniff(head []byte, whole bool) *sample {
	if !whole {
		head = wholeLines(head)
	}
	head = bytes.Clone(head)
	joinQuotedLines(head, func() {}) // reading the rows warns
	s := new(sample)
	var offsets []int // of the lines above
	for rest := head; len(rest) > 0; {
		line, after := cutLine(rest)
		if d, ok := dialectOf(line); ok && !isBlank(line) && d.fitsNextRow(line, after) {
			s.Dialect, s.Offset = d, int64(len(head)-len(rest))
			s.readRows(rest)
			s.reclaimRows(offsets)
			s.findHeader(offsets)
			return s
		}
		if len(bytes.Trim(line, " \t;,|")) > 0 {
			s.above, offsets = append(s.above, line), append(offsets, len(head)-len(rest))
		}
		rest = after
	}
	return nil
}

// dialectOf returns the first dialect in which at least three cells of a line, and half of them, are numbers.
func dialectOf(line []byte) (Dialect, bool) {
	for _, separator := range separators {
		d := Dialect{separator: separator, decimalComma: true}
		cells := d.split(nil, line)
		if n := countNumbers(cells); n >= 3 && (2*n >= len(cells) || separator != 0) {
			return d, true
		}
	}
	return Dialect{}, false
}

func countNumbers(cells [][]byte) (n int) {
	for _, cell := range cells {
		if _, ok := text.ParseFloat(cell); ok || ungrouped(cell) != nil {
			n++
		}
	}
	return n
}

// fitsNextRow reports whether the next line that is not blank, if any, could belong to the same table.
func (d Dialect) fitsNextRow(line, rest []byte) bool {
	for len(rest) > 0 {
		var next []byte
		next, rest = cutLine(rest)
		if !isBlank(next) && !isCount(d.split(nil, next)) {
			first, second := d.split(nil, line), d.split(nil, next)
			return countNumbers(first) == len(first) && countNumbers(second) >= 2 ||
				countNumbers(second) >= 3 && (d.separator != 0 || len(first) == len(second))
		}
	}
	return true
}

func (s *sample) readRows(rest []byte) {
	const enough = 200
	for len(rest) > 0 && len(s.rows) < enough {
		var line []byte
		line, rest = cutLine(rest)
		if cells := s.split(nil, line); !isBlank(line) && countNumbers(cells) >= 3 {
			s.rows = append(s.rows, cells)
		}
	}
	hasPoint, hasComma := false, false
	for i, cells := range s.rows {
		if i == 0 || s.separator != 0 {
			s.Width = max(s.Width, len(cells))
		}
		for _, cell := range cells {
			if plain := ungrouped(cell); plain != nil {
				cell, s.grouped = plain, true
			}
			_, isNumber := text.ParseFloat(cell)
			hasPoint = hasPoint || isNumber && bytes.IndexByte(cell, '.') >= 0
			hasComma = hasComma || isNumber && bytes.IndexByte(cell, ',') >= 0
		}
	}
	s.decimalComma = !hasPoint && (hasComma || s.separator != ',')
	// A column holds words if most of its cells do. Otherwise its numbers are read.
	s.isText = make([]bool, s.Width)
	for c := range s.isText {
		words := 0
		for _, cells := range s.rows {
			if c < len(cells) && countNumbers(cells[c:c+1]) == 0 {
				if _, isEmpty := s.number(cells[c]); !isEmpty {
					words++
				}
			}
		}
		s.isText[c] = 2*words > len(s.rows)
	}
}

// reclaimRows moves the start of the table up over rows that have a gap or a fault, so that none is lost for a title.
func (s *sample) reclaimRows(offsets []int) {
	for i, line := range slices.Backward(s.above) {
		cells := s.split(nil, line)
		if isBlank(line) || countNumbers(cells) < 2 || len(cells) != s.Width && (s.separator == 0 || len(cells) != s.Width-1) {
			return
		}
		s.above, s.Offset = s.above[:i], int64(offsets[i])
	}
}

// findHeader takes the nearest line above the rows that names coordinates, or else the last line if it has a cell for each column.
func (s *sample) findHeader(offsets []int) {
	for i, line := range slices.Backward(s.above) {
		// A header may be a comment, and need not be parted as the rows are.
		line = bytes.TrimLeft(line, "#/% ")
		for _, d := range []Dialect{s.Dialect, {separator: ','}, {}} {
			cells := d.split(nil, line)
			if cloud.HasPosition(attributesOf(cells)) && (len(cells) == s.Width || d == s.Dialect && s.separator != 0) {
				s.header = cells
				// Only a count or a row of units may come between the header and the points.
				if k := slices.IndexFunc(s.above[i+1:], s.hasValues); k >= 0 {
					s.Offset = int64(offsets[i+1+k])
				}
				return
			}
		}
		if cells := s.split(nil, line); i == len(s.above)-1 && len(cells) == s.Width && !isBlank(s.above[i]) && s.separator != 0 {
			s.header = cells
		}
	}
}

func (s *sample) hasValues(line []byte) bool {
	cells := s.split(nil, line)
	return !isBlank(line) && !isCount(cells) && countNumbers(cells) > 0
}
