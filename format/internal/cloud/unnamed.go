package cloud

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/termrast/format/internal/source"
)

// ErrAmbiguous is wrapped by the errors for columns whose meaning is not clear.
var ErrAmbiguous = errors.New("the columns are ambiguous")

// NameColumns names the columns of a table that has no header, from a sample of its rows. The first three are x, y and z.
// Three that look like a normal or a colour are one. The others keep their numbers.
func NameColumns(src *source.Source, sample [][]float64) ([]string, error) {
	width := len(sample[0])
	if width > 3 && isPointNumber(sample) {
		return nil, fmt.Errorf("%w: the first counts up as point numbers do; add a header row, such as id,x,y,z", ErrAmbiguous)
	}
	names := append([]string{"x", "y", "z"}, make([]string, width-3)...)
	candidates := func(test func(triple []float64) bool) (columns []int) {
		for c := 3; c+3 <= width; c++ {
			free := names[c]+names[c+1]+names[c+2] == ""
			if free && !slices.ContainsFunc(sample, func(row []float64) bool { return !test(row[c : c+3]) }) {
				columns = append(columns, c)
			}
		}
		return columns
	}
	normals := candidates(isUnit)
	for c := 3; c+3 <= width; c++ {
		if hasRoughNormals(sample, c) {
			normals = append(normals, c)
		}
	}
	if len(normals) > 0 {
		copy(names[normals[0]:], []string{"nx", "ny", "nz"})
	}
	colors := slices.DeleteFunc(candidates(isColor), func(c int) bool { return hasCodes(sample, c) })
	opaque := slices.IndexFunc(colors, func(c int) bool {
		return c+3 < width && !slices.ContainsFunc(sample, func(row []float64) bool { return row[c+3] != 255 })
	})
	if opaque >= 0 {
		copy(names[colors[opaque]:], []string{"red", "green", "blue", "alpha"})
	} else if len(colors) > 0 {
		copy(names[mostAlike(src, sample, colors):], []string{"red", "green", "blue"})
	}
	for c, name := range names {
		if name == "" {
			names[c] = fmt.Sprint("column ", c+1)
		}
	}
	return names, nil
}

// isPointNumber reports whether the first column rises by 1 in most rows and never repeats, while the next two both vary.
// A grid's columns do not.
func isPointNumber(sample [][]float64) bool {
	var moves [2]bool
	steps, seen := 0, map[float64]bool{sample[0][0]: true}
	for i, row := range sample[1:] {
		if seen[row[0]] || row[0] != math.Trunc(row[0]) {
			return false
		}
		seen[row[0]] = true
		if row[0] == sample[i][0]+1 {
			steps++
		}
		moves = [2]bool{moves[0] || row[1] != sample[i][1], moves[1] || row[2] != sample[i][2]}
	}
	return len(sample) >= 3 && 2*steps >= len(sample) && moves[0] && moves[1]
}

func isUnit(v []float64) bool { return !(math.Abs(v[0]*v[0]+v[1]*v[1]+v[2]*v[2]-1) > 0.02) }

// hasRoughNormals reports whether three columns hold normals that were not scaled to a length of 1. Open3D blends those of a
// face's corners, so all are a little short. MeshLab weighs faces by their angles, so most are nearly 2π long.
func hasRoughNormals(sample [][]float64, first int) bool {
	blended, weighed, signed := 0, 0, false
	for _, row := range sample {
		v := row[first : first+3]
		switch length := math.Sqrt(v[0]*v[0] + v[1]*v[1] + v[2]*v[2]); {
		case length > 0.9 && length < 1.01:
			blended++
		case length > 6.05 && length < 6.29:
			weighed++
		}
		signed = signed || slices.Min(v) < 0 // as no colour is
	}
	return signed && (blended == len(sample) || 2*weighed > len(sample))
}

func isColor(v []float64) bool {
	whole := !slices.ContainsFunc(v, func(channel float64) bool { return channel != math.Trunc(channel) })
	return slices.Min(v) >= 0 && (slices.Max(v) <= 1 || whole && slices.Max(v) <= 65535)
}

// hasCodes reports whether one of three columns holds a lidar's return numbers or classes, and so no channel
// of a colour: from 1 to 31 in every row, and 1 or 2 in most. Colours that run to 1 are exempt.
func hasCodes(sample [][]float64, first int) bool {
	if len(sample) < 3 || !slices.ContainsFunc(sample, func(row []float64) bool { return slices.Max(row[first:first+3]) > 1 }) {
		return false
	}
	for c := first; c < first+3; c++ {
		small, lowest := 0, 0
		for _, row := range sample {
			if row[c] >= 1 && row[c] <= 31 {
				small++
			}
			if row[c] <= 2 {
				lowest++
			}
		}
		if small == len(sample) && 2*lowest > len(sample) {
			return true
		}
	}
	return false
}

// mostAlike returns the first column of the triple whose values lie nearest each other, as a colour's channels do
// and an intensity beside them does not. It warns if another is nearly as good.
func mostAlike(src *source.Source, sample [][]float64, columns []int) int {
	spreads := make([]float64, len(columns))
	for i, c := range columns {
		for _, row := range sample {
			spreads[i] += slices.Max(row[c:c+3]) - slices.Min(row[c:c+3])
		}
	}
	best := slices.Index(spreads, slices.Min(spreads))
	for i, c := range columns {
		if i != best && spreads[i] <= 1.5*spreads[best] {
			src.Warnf("%v: took columns %d to %d for red, green and blue, though %d to %d could be; a header row would settle it",
				ErrAmbiguous, columns[best]+1, columns[best]+3, c+1, c+3)
			break
		}
	}
	return columns[best]
}
