// The triangle codec keeps FIFOs of the last 16 edges and vertices. Most triangles take
// one byte: a recent edge, and a third vertex that is recent or the next unused. The
// decoder must push to the FIFOs exactly as the encoder did.

package meshopt

import "fmt"

// A fifo remembers the last 16 values.
type fifo[T uint32 | [2]uint32] struct {
	values [16]T
	end    uint8
}

func (f *fifo[T]) push(v T) {
	f.values[f.end%16] = v
	f.end++
}

// recent returns the newest value for age 0.
func (f *fifo[T]) recent(age byte) T { return f.values[(f.end-1-age)%16] }

// A triangleDecoder holds what a triangle's code may refer to.
type triangleDecoder struct {
	extra    byteReader
	edges    fifo[[2]uint32]
	vertices fifo[uint32]
	// next is the lowest index not yet used, and last is the last one that was given explicitly.
	next, last uint32
}

// explicit is the half of a code that says that an index follows in the extra data.
const explicit = 15

// decodeTriangles reads the codec for triangle lists: a byte for each triangle, extra data, and a table of common codes.
func decodeTriangles(data []byte, count, stride int) ([]byte, error) {
	const tail = 16
	if count%3 != 0 {
		return nil, fmt.Errorf("count %d is not a multiple of 3", count)
	}
	if err := checkIndexStream(data, 0xe1, count/3, tail, stride); err != nil {
		return nil, err
	}
	codes, table := data[1:1+count/3], data[len(data)-tail:]
	d := triangleDecoder{extra: byteReader{data: data[1+len(codes) : len(data)-tail]}}
	out := make([]byte, count*stride)
	for i, code := range codes {
		var a, b, c uint32
		switch {
		case code < 0xf0:
			edge := d.edges.recent(code >> 4)
			a, b, c = edge[0], edge[1], d.opposite(code&15)
		case code < 0xfe:
			a, b, c = d.detached(0, table[code&15])
		default:
			others := d.extra.byte()
			if others == 0 {
				d.next = 0
			}
			a, b, c = d.detached(code&1*explicit, others)
		}
		d.edges.push([2]uint32{c, b})
		d.edges.push([2]uint32{a, c})
		putIndex(out, 3*i, stride, a)
		putIndex(out, 3*i+1, stride, b)
		putIndex(out, 3*i+2, stride, c)
	}
	return out, d.extra.finish()
}

// opposite returns the third corner of a triangle on a recent edge.
func (d *triangleDecoder) opposite(code byte) (index uint32) {
	switch code {
	case 0, explicit:
		index = d.corner(code)
	case 13, 14:
		d.last += 2*uint32(code) - 27 // −1 or +1
		index = d.last
	default:
		return d.vertices.recent(code)
	}
	d.vertices.push(index)
	return index
}

// detached returns a triangle that shares no recent edge. The halves of others give its second and third corners.
func (d *triangleDecoder) detached(first, others byte) (a, b, c uint32) {
	second, third := others>>4, others&15
	a, b, c = d.corner(first), d.corner(second), d.corner(third)
	d.edges.push([2]uint32{b, a})
	d.vertices.push(a)
	if second == 0 || second == explicit {
		d.vertices.push(b)
	}
	if third == 0 || third == explicit {
		d.vertices.push(c)
	}
	return a, b, c
}

func (d *triangleDecoder) corner(code byte) uint32 {
	switch code {
	case 0:
		d.next++
		return d.next - 1
	case explicit:
		d.last += unzigzag(d.extra.varint())
		return d.last
	}
	return d.vertices.recent(code - 1)
}
