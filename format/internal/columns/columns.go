// Package columns reads point clouds that are columns of text: .xyz, .pts, .csv and .txt.
package columns

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"example.com/termrast/format/internal/cloud"
	"example.com/termrast/format/internal/numeric"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/format/internal/text"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// headSize is how far into a file its first row must lie.
const headSize = 64 << 10

// Is reports whether a file begins as a point cloud does, and not as any text or table: with a header that
// names coordinates, or with at most a title or two above rows of numbers that have fractions.
func Is(head []byte) bool {
	if !text.Looks(head) {
		return false
	}
	s := sniff(head, false)
	switch {
	case s == nil:
		return false
	case s.header != nil:
		return cloud.HasPosition(attributesOf(s.header))
	}
	hasFractions := slices.ContainsFunc(s.numbers(), func(row []float64) bool {
		return row[0] != math.Trunc(row[0]) && row[1] != math.Trunc(row[1])
	})
	titles := slices.DeleteFunc(s.above, isBlank)
	return len(titles) <= 2 && len(s.rows) >= 3 && s.Width <= 16 && !slices.Contains(s.isText, true) && hasFractions
}

// Read reads a table of points.
func Read(src *source.Source) (*scene.Scene, error) {
	s := sniff(src.Head(headSize), src.Size() <= headSize)
	if s == nil {
		return nil, errors.New("not a point cloud: it does not begin with rows of three numbers or more")
	}
	if atoms := s.atoms(); atoms > 0 {
		return s.readMolecule(src, atoms)
	}
	isPTS := strings.EqualFold(path.Ext(strings.TrimSuffix(src.Name(), ".gz")), ".pts")
	if err := cloud.CheckWidth(max(s.Width, len(s.header))); err != nil {
		return nil, err
	}
	attributes, err := s.attributes(src, isPTS)
	if err != nil {
		return nil, err
	}
	s.isRaster = s.Width == 3 && runsAlongX(s.numbers())
	points, err := cloud.New(attributes, s.forecast(src))
	if err == nil {
		err = s.ReadInto(src, points)
	}
	if err != nil {
		return nil, err
	}
	if count := s.count(); isPTS && points.Len() < count {
		return nil, fmt.Errorf("the file is truncated: it ends after %d of %d points", points.Len(), count)
	}
	model := points.Scene()
	if isPTS {
		model.Up = geom.Z // laser scanners write it
	}
	return model, nil
}

// runsAlongX reports whether the first rows have one y and a rising x, as those of a raster from GDAL do.
func runsAlongX(rows [][]float64) bool {
	return len(rows) >= 3 && rows[0][0] < rows[1][0] && rows[1][0] < rows[2][0] && rows[0][1] == rows[1][1] && rows[1][1] == rows[2][1]
}

// count returns the number that stands alone above the rows, or 0.
func (s *sample) count() (count int) {
	if len(s.above) > 0 {
		count, _ = text.ParseInt(s.above[len(s.above)-1])
	}
	return count
}

// forecast returns a little more than the number of rows, if all are as long as the first.
func (s *sample) forecast(src *source.Source) int {
	length := 0
	for _, cells := range s.rows {
		length += max(len(bytes.Join(cells, []byte{' '}))+1, 2*s.Width)
	}
	return min(int(1.05*float64(src.Size())*float64(len(s.rows))/float64(length)), scene.MaxPoints)
}

// attributes returns the columns that hold numbers, by their names.
func (s *sample) attributes(src *source.Source, isPTS bool) ([]cloud.Attribute, error) {
	if s.separator == ',' && len(s.header) >= 3 && s.Width >= len(s.header)+2 {
		return nil, fmt.Errorf("%w: the header has %d and the rows %d; if commas are also decimal points, save it with semicolons",
			cloud.ErrAmbiguous, len(s.header), s.Width)
	}
	s.Width = max(s.Width, len(s.header))
	s.isText = append(s.isText, make([]bool, s.Width-len(s.isText))...)
	var names []string
	switch {
	case cloud.HasPosition(attributesOf(s.header)):
		for _, cell := range s.header {
			names = append(names, string(cell))
		}
	case s.header != nil && s.Width > 3:
		return nil, fmt.Errorf("%w: none of %s are named x, y and z", cloud.ErrAmbiguous, source.Quote(bytes.Join(s.header, []byte(", "))))
	case slices.Contains(s.isText[:3], true):
		return nil, fmt.Errorf("%w: the first three are not all numbers; add a header row that names x, y and z", cloud.ErrAmbiguous)
	case isPTS && (s.Width == 4 || s.Width == 7):
		names = strings.Fields("x y z intensity red green blue")
	default:
		var err error
		names, err = cloud.NameColumns(src, s.numbers())
		if err != nil {
			return nil, err
		}
	}
	var attributes []cloud.Attribute
	for c := range s.Width {
		name := fmt.Sprint("column ", c+1)
		if c < len(names) && names[c] != "" {
			name = names[c]
		}
		if !s.isText[c] {
			attributes = append(attributes, cloud.Attribute{Name: name, Type: numeric.Float64, Offset: c, Stride: s.Width})
		}
	}
	return attributes, nil
}

// numbers returns the first rows, with NaN for each cell that holds none.
func (s *sample) numbers() (rows [][]float64) {
	for _, cells := range s.rows {
		row := slices.Repeat([]float64{math.NaN()}, s.Width)
		for c, cell := range cells[:min(len(cells), s.Width)] {
			if value, ok := s.number(cell); ok {
				row[c] = value
			}
		}
		rows = append(rows, row)
	}
	return rows
}

func attributesOf(header [][]byte) (attributes []cloud.Attribute) {
	for _, name := range header {
		attributes = append(attributes, cloud.Attribute{Name: string(name)})
	}
	return attributes
}
