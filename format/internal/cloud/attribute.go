package cloud

import (
	"errors"
	"math"
	"slices"
	"strings"

	"example.com/termrast/format/internal/numeric"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/internal/lazy"
)

// Attribute is a value that each point of a file has. Its name decides what it becomes:
// a coordinate, a part of the colour or of the normal, or else a field.
type Attribute struct {
	Name string
	Type numeric.Type
	// Count is how many numbers the value has, one after another. 0 means 1.
	Count int
	// Offset is where the first point's value lies, and Stride how far it is to the next. They count the items of [Rows].
	Offset, Stride int
	// Mask, unless 0, selects the bits of a Uint8 that hold a field, which then has no Scale or Missing.
	Mask uint8
	// Scale, unless 0, multiplies each number, and Bias is then added.
	Scale, Bias float64
	// Missing, if set, is the stored number that stands for no value.
	Missing *float64
	// Classes says that the values label categories, whatever the name says.
	Classes bool
}

func (a *Attribute) count() int { return max(a.Count, 1) }

// storedType returns a type that holds the attribute's values once they are scaled.
func (a *Attribute) storedType() numeric.Type {
	switch {
	case a.Scale == 0 && (a.Missing == nil || a.Type.IsFloat()):
		return a.Type
	case a.Type.Size() <= 2:
		return numeric.Float32
	}
	return numeric.Float64
}

// Rows is the values of some points: either little-endian Bytes, or Numbers that were parsed from text.
type Rows struct {
	Bytes   []byte
	Numbers []float64
	// Count is how many points there are, after the first Skip, which are not wanted.
	Count, Skip int
}

// bytesOf returns the Bytes from the first point's component k of an attribute on.
func (r Rows) bytesOf(a *Attribute, k int) []byte {
	return r.Bytes[a.Offset+r.Skip*a.Stride+k*a.Type.Size():]
}

// read fills out with component k of an attribute, for the first points.
func (r Rows) read(out []float64, a *Attribute, k int) {
	if r.Numbers == nil {
		a.Type.Decode(out, 1, r.bytesOf(a, k), a.Stride)
	} else {
		numbers, stride := r.Numbers[a.Offset+r.Skip*a.Stride+k:], a.Stride
		for i := range out {
			out[i] = numbers[i*stride]
		}
	}
	for i := 0; a.Missing != nil && i < len(out); i++ {
		if out[i] == *a.Missing {
			out[i] = math.NaN()
		}
	}
	if a.Scale != 0 {
		// A scale such as 0.001 is not exact and its inverse is, so dividing gives the nearest number to the decimal that is meant.
		steps := 1 / a.Scale
		bias := a.Bias * steps
		for i, value := range out {
			out[i] = (value + bias) / steps
		}
	}
}

// triple is the indices of three attributes. The first is negative if there are none.
type triple [3]int

func (t triple) found() bool { return t[0] >= 0 }

// The names that writers use, as [key] spells them. Each group holds those for x, y and z, or red, green and blue.
var (
	positionNames = [3][]string{
		{"x", "points0", "posx", "positionx", "xcoord", "xcoordinate", "coordx", "easting", "east", "longitude", "lon", "long", "lng", "e"},
		{"y", "points1", "posy", "positiony", "ycoord", "ycoordinate", "coordy", "northing", "north", "latitude", "lat", "n"},
		{"z", "points2", "posz", "positionz", "zcoord", "zcoordinate", "coordz", "elevation", "elev", "height", "altitude", "alt", "h"},
	}
	colorNames = [3][]string{{"red", "r", "rf"}, {"green", "g", "gf"}, {"blue", "b", "bf"}}
	//nolint:misspell // a column's name
	normalNames = [3][]string{{"nx", "normalx", "normals0"}, {"ny", "normaly", "normals1"}, {"nz", "normalz", "normals2"}}
)

var decoration = lazy.Regexp(`\(.*\)|\[.*\]|_(m|mm|cm|km|ft|deg)$|[^\pL\pN]`)

// key returns a name in lower case, without its unit and punctuation: "X [m]" gives "x".
func key(name string) string { return decoration().ReplaceAllString(strings.ToLower(name), "") }

// keys holds the key of each attribute, or "" for one that has several numbers.
type keys []string

func keysOf(attributes []Attribute) keys {
	list := make(keys, len(attributes))
	for i, a := range attributes {
		if a.count() == 1 {
			list[i] = key(a.Name)
		}
	}
	return list
}

// find returns the index of the attribute that has the earliest of the names, or −1.
func (k keys) find(names ...string) int {
	for _, name := range names {
		if i := slices.Index(k, name); i >= 0 {
			return i
		}
	}
	return -1
}

func (k keys) findTriple(names [3][]string) triple {
	t := triple{k.find(names[0]...), k.find(names[1]...), k.find(names[2]...)}
	if min(t[0], t[1], t[2]) < 0 {
		return triple{-1, -1, -1}
	}
	return t
}

// HasPosition reports whether the attributes include three coordinates.
func HasPosition(attributes []Attribute) bool {
	return keysOf(attributes).findTriple(positionNames).found()
}

func errNoPosition(attributes []Attribute) error {
	var names []string
	for _, a := range attributes {
		names = append(names, a.Name)
	}
	return errors.New("nothing to draw: its points have no x, y and z coordinates, only " + source.Quote(strings.Join(names, ", ")))
}

// Split returns a binary attribute such as "xyz" or "rgb" as its three parts, and any other as it is.
func (a Attribute) Split() []Attribute {
	for _, vector := range [...]struct{ names, parts string }{
		{"xyz position positions pos point points vertex", "x y z"},
		{"rgb color colors colour", "red green blue"},
		{"normal normals", "nx ny nz"},
	} {
		if a.Count == 3 && slices.Contains(strings.Fields(vector.names), key(a.Name)) {
			var parts []Attribute
			for k, name := range strings.Fields(vector.parts) {
				parts = append(parts, Attribute{Name: name, Type: a.Type, Offset: a.Offset + k*a.Type.Size(), Stride: a.Stride})
			}
			return parts
		}
	}
	return []Attribute{a}
}
