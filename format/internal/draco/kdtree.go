// A point cloud is coded as a k-d tree (Devillers and Gandoin, "Geometric Compression
// for Interactive Transmission", 2000): a box is halved again and again, and the stream
// says how many points lie in each half. Every component of every attribute is an axis.

package draco

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"example.com/termrast/format/internal/numeric"
)

// wordReader reads fields that are packed from the highest bit of each 32-bit word.
type wordReader struct {
	data    []byte
	buffer  uint64
	held    int
	overrun bool
}

func (r *reader) words() wordReader { return wordReader{data: r.bytes(int(r.uint32()))} }

func (w *wordReader) read(width int) uint32 {
	if w.held < width {
		if len(w.data) < 4 {
			w.overrun = true
			return 0
		}
		w.buffer = w.buffer<<32 | uint64(binary.LittleEndian.Uint32(w.data))
		w.data, w.held = w.data[4:], w.held+32
	}
	w.held -= width
	return uint32(w.buffer >> w.held & (1<<width - 1))
}

// kdDecoder walks the tree depth first.
type kdDecoder struct {
	// The imbalances of the halves come from countFlags, one for all bits or one for each, or else from countWords.
	countFlags                            []flagReader
	countWords, lowBits, axes, largerHalf wordReader
	choosesAxes                           bool
	// The box begins at low, and is 1<<unknown wide on each axis.
	low     []uint32
	unknown []int
	// points holds the coordinates found so far.
	points []uint32
}

func (d *decoder) kdTreeAttributes() {
	groups := make([][]*attribute, d.uint8())
	var all []*attribute
	for i := range groups {
		groups[i] = d.declarations(all)
		all = append(all, groups[i]...)
	}
	for _, group := range groups {
		d.kdTreeGroup(group)
	}
}

func (d *decoder) kdTreeGroup(group []*attribute) {
	dimensions := 0
	for _, a := range group {
		dimensions += a.Components
		if a.Type > numeric.Uint32 && a.Type != numeric.Float32 {
			d.failf("a kd-tree cannot hold attribute %d of type %d", a.ID, a.Type)
		}
	}
	points := d.kdTreePoints(dimensions)
	for _, a := range group {
		a.storage = integerValues
		if a.Type == numeric.Float32 {
			a.storage, a.grid = quantizedValues, d.grid(a.Components)
		}
	}
	axis := 0
	for _, a := range group {
		if d.err != nil {
			return
		}
		a.integers = make([]int32, d.mesh.Points*a.Components)
		for c := range a.Components {
			var least int32
			if a.Type == numeric.Int8 || a.Type == numeric.Int16 || a.Type == numeric.Int32 {
				least = unzigzag(int32(d.varint()))
			}
			for point := range d.mesh.Points {
				a.integers[point*a.Components+c] = int32(points[point*dimensions+axis]) + least
			}
			axis++
		}
		a.convert(d.mesh.Points, nil)
		d.mesh.Attributes = append(d.mesh.Attributes, a.Attribute)
	}
}

func (d *decoder) kdTreePoints(dimensions int) []uint32 {
	level, width, count := d.uint8(), int(d.uint32()), int(d.uint32())
	if level > 6 || width > 32 || count != d.mesh.Points || dimensions == 0 {
		d.failf("a kd-tree of level %d with %d axes of %d bits holds %d of %d points", level, dimensions, width, count, d.mesh.Points)
	}
	if count == 0 {
		return nil
	}
	k := kdDecoder{choosesAxes: level == 6, low: make([]uint32, dimensions), unknown: slices.Repeat([]int{width}, dimensions)}
	switch {
	case level < 2:
		k.countWords = d.words()
	case level < 4:
		k.countFlags = []flagReader{d.flags()}
	default:
		for range 32 + 1 { // the last is never used
			k.countFlags = append(k.countFlags, d.flags())
		}
	}
	k.lowBits, k.axes, k.largerHalf = d.words(), d.words(), d.words()
	if d.err != nil {
		return nil
	}
	k.points = make([]uint32, 0, count*dimensions)
	if !k.box(count, 0) || k.countWords.overrun || k.lowBits.overrun || k.axes.overrun {
		d.failf("the kd-tree is damaged")
	}
	return k.points
}

// box appends the count points of the present box, and reports whether the stream made sense.
func (k *kdDecoder) box(count, lastAxis int) bool {
	if count == 0 {
		return true
	}
	axis := k.axis(count, lastAxis)
	switch {
	case axis >= len(k.low) || k.largerHalf.overrun:
		return false
	case k.unknown[axis] == 0:
		for range count {
			k.points = append(k.points, k.low...)
		}
		return true
	case count <= 2:
		for range count {
			k.lonePoint(axis)
		}
		return true
	}
	lower := count/2 - k.imbalance(bits.Len(uint(count))-1)
	if lower < 0 {
		return false
	}
	if 2*lower != count && k.largerHalf.read(1) == 0 {
		lower = count - lower
	}
	k.unknown[axis]--
	half := uint32(1) << k.unknown[axis]
	k.low[axis] += half
	sound := k.box(count-lower, axis)
	k.low[axis] -= half
	sound = sound && k.box(lower, axis)
	k.unknown[axis]++
	return sound
}

func (k *kdDecoder) axis(count, lastAxis int) int {
	switch {
	case !k.choosesAxes:
		return (lastAxis + 1) % len(k.low)
	case count < 64:
		return slices.Index(k.unknown, slices.Max(k.unknown))
	default:
		return int(k.axes.read(4))
	}
}

func (k *kdDecoder) imbalance(width int) (value int) {
	if k.countFlags == nil {
		return int(k.countWords.read(width))
	}
	for i := range width {
		value <<= 1
		if k.countFlags[min(i, len(k.countFlags)-1)].next() {
			value++
		}
	}
	return value
}

// lonePoint appends a point whose unknown bits are stored plainly, beginning at axis.
func (k *kdDecoder) lonePoint(axis int) {
	k.points = append(k.points, k.low...)
	point := k.points[len(k.points)-len(k.low):]
	for range point {
		point[axis] |= k.lowBits.read(k.unknown[axis])
		axis++
		if axis == len(point) {
			axis = 0
		}
	}
}
