package columns

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"example.com/termrast/format/internal/cloud"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/format/internal/text"
	"example.com/termrast/internal/printable"
)

// Table says where a file's rows are and how they are written.
type Table struct {
	Dialect
	// Offset is where the first row begins, and Width how many cells a row has.
	Offset int64
	Width  int
	// isText is nil, or says which columns hold words and are not read.
	isText []bool
	// header holds the cells of the header, which joined files repeat.
	header [][]byte
	// isRaster says that the rows are the cells of a height map, with those that have no data.
	isRaster bool
}

// ReadInto appends all rows to a cloud whose attributes are laid out over rows of Width numbers.
func (t *Table) ReadInto(src *source.Source, points *cloud.Builder) error {
	_, err := src.Stream(t.Offset, wholeRows(src), func() source.Parser { return &parser{Table: t, src: src, points: points} })
	return err
}

// wholeRows returns a cutter that also puts each row on one line. Unlike [text.WholeLines], it takes no backslash to continue a line.
func wholeRows(src *source.Source) source.Cutter {
	ambiguous := func() {
		src.Warnf("lines between two quotes are read as rows, not as one cell, since they hold numbers")
	}
	return func(data []byte, atEnd bool) (length int, done bool) {
		if atEnd {
			joinQuotedLines(data, ambiguous)
			return len(data), true
		}
		data = wholeLines(data)
		return len(wholeLines(data[:joinQuotedLines(data, ambiguous)])), false
	}
}

func wholeLines(data []byte) []byte { return data[:bytes.LastIndexAny(data, "\r\n")+1] }

type parser struct {
	*Table
	src     *source.Source
	points  *cloud.Builder
	numbers []float64
	cells   [][]byte
	plain   []byte
}

func (p *parser) Parse(block source.Block) error {
	// plain is the block as plainRow wants it. A comma that is not a decimal one must not be read as one.
	plain := block.Data
	if !p.decimalComma && bytes.IndexByte(plain, ',') >= 0 {
		p.plain = append(p.plain[:0], plain...)
		plain = p.plain
		for i, c := range plain {
			if c == ',' || c == ';' {
				plain[i] = p.standIn(c)
			}
		}
	}
	p.numbers = p.numbers[:0]
	hasVoids := false
	for at := 0; at < len(block.Data); {
		p.numbers = slices.Grow(p.numbers, p.Width)
		row := p.numbers[len(p.numbers):][:p.Width]
		length, isRow := p.plainRow(row, plain[at:]), true
		if length == 0 {
			line, _ := cutLine(block.Data[at:])
			var err error
			isRow, err = p.anyRow(row, line)
			if err != nil {
				return text.ErrorAt(p.src, block.Offset+int64(at), "%w", err)
			}
			length = len(line) + 1
		}
		if isRow && p.isRaster && isVoid(row[2]) {
			hasVoids = true
		} else if isRow {
			p.numbers = p.numbers[:len(p.numbers)+p.Width]
		}
		at += length
	}
	if hasVoids {
		p.src.Warnf("left out the cells whose height stands for no data, as -9999 does")
	}
	return nil
}

// isVoid reports whether a height is one that rasters use for no data.
func isVoid(z float64) bool {
	return z == -9999 || z == -99999 || z == -32767 || z == -32768 || math.Abs(z) > 3e38
}

// standIn returns what plainRow should see for a comma or a semicolon: a semicolon for the separator, and otherwise no part of a row.
func (p *parser) standIn(c byte) byte {
	if c == p.separator {
		return ';'
	}
	return '?'
}

// anyRow reads a line in any form, and reports whether it is a point.
func (p *parser) anyRow(row []float64, line []byte) (bool, error) {
	if isBlank(line) {
		return false, nil
	}
	p.cells = p.split(p.cells[:0], line)
	if isCount(p.cells) || slices.EqualFunc(p.cells, p.header, bytes.Equal) {
		return false, nil // another scan or file begins
	}
	// Only separators show which cells are empty.
	separators := bytes.Count(line, []byte{p.separator})
	if len(p.cells) > p.Width || len(p.cells) < p.Width && (p.separator == 0 || separators < min(p.Width, 3)-1) {
		return false, fmt.Errorf("found %s where there should be %d: %s", printable.Count(len(p.cells), "value"),
			p.Width, source.Quote(line))
	}
	for i := range row {
		row[i] = math.NaN()
		if i >= len(p.cells) || p.isText != nil && p.isText[i] {
			continue
		}
		if value, ok := p.number(p.cells[i]); ok {
			row[i] = value
		} else if err := p.notANumber(p.cells[i], i); err != nil {
			return false, err
		}
	}
	return true, nil
}

func isCount(cells [][]byte) bool {
	if len(cells) != 1 {
		return false
	}
	_, ok := text.ParseInt(cells[0])
	return ok
}

// notANumber returns the fault in a cell, or nil if the point can do without it.
func (p *parser) notANumber(cell []byte, column int) error {
	if _, ok := text.ParseFloat(cell); ok {
		return fmt.Errorf("%s in column %d is ambiguous, since the file has both decimal points and commas; "+
			"save it without thousands separators",
			source.Quote(cell), column+1)
	}
	if !p.points.IsField(column) {
		return fmt.Errorf("found %s in column %d where a number should be", source.Quote(cell), column+1)
	}
	p.src.Warnf("the words in column %d are left out", column+1)
	return nil
}

func (p *parser) Merge() error {
	return p.points.Append(cloud.Rows{Numbers: p.numbers, Count: len(p.numbers) / p.Width})
}
