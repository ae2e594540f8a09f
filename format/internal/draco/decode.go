package draco

import "math"

// numberBytes is about what the decoder needs for each index or component.
const numberBytes = 8

// The header's geometry types, methods and flags.
const (
	pointCloud, triangleMesh = 0, 1

	sequential  = 0
	edgebreaker = 1 // of a mesh
	kdTree      = 1 // of a point cloud

	hasMetadata = 0x8000
)

type decoder struct {
	reader
	spend func(bytes int64) error
	mesh  Mesh
}

// Decode decodes a whole stream. An error names the byte and the cause. A regular mesh packs
// into almost no bytes, so a stream's length cannot vouch for its counts: Decode calls
// spend before it allocates on their word, and stops if that fails.
func Decode(data []byte, spend func(bytes int64) error) (*Mesh, error) {
	d := &decoder{reader: reader{data: data}, spend: spend}
	switch geometry, method := d.header(); {
	case d.err != nil:
	case geometry == triangleMesh && method == edgebreaker:
		if s := d.edgebreaker(); d.err == nil {
			d.attributes(s)
		}
	case geometry == triangleMesh && method == sequential:
		d.sequentialIndices()
		d.attributes(nil)
	case geometry == pointCloud && method == sequential:
		d.setPoints(int(d.uint32()))
		d.attributes(nil)
	case geometry == pointCloud && method == kdTree:
		d.setPoints(int(d.uint32()))
		d.kdTreeAttributes()
	default:
		d.failf("geometry type %d with encoding method %d is unknown", geometry, method)
	}
	if d.err != nil {
		return nil, d.err
	}
	return &d.mesh, nil
}

func (d *decoder) header() (geometry, method int) {
	if string(d.bytes(len("DRACO"))) != "DRACO" {
		d.at = 0
		d.failf("the data does not begin with DRACO")
	}
	major, minor := d.uint8(), d.uint8()
	geometry, method = d.uint8(), d.uint8()
	oldest, newest := 2, 2
	if geometry == pointCloud {
		newest = 3
		if method == kdTree {
			oldest = 3
		}
	}
	if major != 2 || minor < oldest || minor > newest {
		d.failf("bitstream version %d.%d is not supported, only 2.%d", major, minor, newest)
	}
	if d.uint16()&hasMetadata != 0 {
		for attributes := d.varint(); attributes > 0 && d.err == nil; attributes-- {
			d.varint()
			d.skipMetadata()
		}
		d.skipMetadata()
	}
	return geometry, method
}

// skipMetadata passes a tree of keys and values, which glTF has no use for.
func (d *decoder) skipMetadata() {
	for children := 0; d.err == nil; children-- {
		for entries := d.varint(); entries > 0 && d.err == nil; entries-- {
			d.bytes(d.uint8())
			d.bytes(d.varint())
		}
		children += d.varint()
		if children == 0 {
			return
		}
		d.bytes(d.uint8())
	}
}

// reserve spends what count numbers take. It reports false, as it does after any failure, if they must not be allocated.
func (d *decoder) reserve(count int) bool {
	if d.err != nil {
		return false
	}
	if err := d.spend(numberBytes * int64(count)); err != nil {
		d.failf("%w", err)
	} else if count > math.MaxInt32 {
		d.failf("%d numbers are too many to index", count)
	}
	return d.err == nil
}

func (d *decoder) setPoints(count int) {
	d.reserve(count)
	d.mesh.Points = count
}

func (d *decoder) triangleCount() int {
	count := d.varint()
	d.reserve(3 * count)
	return count
}

// sequentialIndices reads triangles that are stored in their own order.
func (d *decoder) sequentialIndices() {
	count := 3 * d.triangleCount()
	d.setPoints(d.varint())
	points := d.mesh.Points
	var read func() int
	switch compressed := d.uint8() == 0; {
	case compressed:
		steps, index := d.symbols(count, 1), 0
		read = func() int {
			step := uint32(steps[0])
			index, steps = index+int(step>>1)*(1-2*int(step&1)), steps[1:]
			return index
		}
	case !d.holds(count):
	case points < 1<<8:
		read = d.uint8
	case points < 1<<16:
		read = d.uint16
	case points < 1<<21:
		read = d.varint
	default:
		read = func() int { return int(d.uint32()) }
	}
	if d.err != nil {
		return
	}
	d.mesh.Indices = make([]uint32, count)
	for i := range d.mesh.Indices {
		index := read()
		if index < 0 || index >= points || d.err != nil {
			d.failf("triangle %d uses point %d of %d", i/3, index, points)
			return
		}
		d.mesh.Indices[i] = uint32(index)
	}
}
