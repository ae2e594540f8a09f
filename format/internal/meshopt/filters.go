package meshopt

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
)

// Filter names a transform that follows the attribute codec. The empty string means None.
type Filter string

// The filters.
const (
	None        Filter = "NONE"
	Octahedral  Filter = "OCTAHEDRAL"
	Quaternion  Filter = "QUATERNION"
	Exponential Filter = "EXPONENTIAL"
	Color       Filter = "COLOR"
)

// filter returns the function that undoes the layout's filter in place, or nil if it has none.
func (l Layout) filter() (func([]byte), error) {
	if l.Filter == "" || l.Filter == None {
		return nil, nil
	}
	size := l.ByteStride / 4
	if l.Mode == Attributes {
		switch {
		case l.Filter == Exponential:
			return exponential, nil
		case l.Filter == Quaternion && size == 2:
			return quaternion, nil
		case l.Filter == Octahedral && (size == 1 || size == 2):
			return func(data []byte) { octahedral(data, size) }, nil
		case l.Filter == Color && (size == 1 || size == 2):
			return func(data []byte) { color(data, size) }, nil
		}
	}
	return nil, fmt.Errorf("there is no filter %q for mode %q with byteStride %d", l.Filter, l.Mode, l.ByteStride)
}

// load returns four signed components of size bytes each.
func load(data []byte, size int) (x, y, z, w int32) {
	if size == 1 {
		v := int32(binary.LittleEndian.Uint32(data))
		return v << 24 >> 24, v << 16 >> 24, v << 8 >> 24, v >> 24
	}
	v := binary.LittleEndian.Uint64(data)
	return int32(int16(v)), int32(int16(v >> 16)), int32(int16(v >> 32)), int32(int16(v >> 48))
}

func store(data []byte, size int, x, y, z, w int32) {
	if size == 1 {
		binary.LittleEndian.PutUint32(data, uint32(x&255|y&255<<8|z&255<<16|w<<24))
	} else {
		binary.LittleEndian.PutUint64(data, pack16(x, y, z, w))
	}
}

func pack16(x, y, z, w int32) uint64 {
	return uint64(uint16(x)) | uint64(uint16(y))<<16 | uint64(uint16(z))<<32 | uint64(w)<<48
}

// round gives the nearest integer for a magnitude below 2²², by pushing the fraction out of the mantissa.
func round(v float32) int32 { return int32(math.Float32bits(float32(v)+0x1.8p23)) - 0x4b400000 }

func sqrt(v float32) float32 { return float32(math.Sqrt(float64(v))) }

// octahedral unfolds two coordinates on an octahedron, whose size is the third, into a unit vector.
func octahedral(data []byte, size int) {
	top := float32(int32(1)<<(8*size-1) - 1)
	for ; len(data) > 0; data = data[4*size:] {
		u, v, one, w := load(data, size)
		signU, signV := u>>31|1, v>>31|1
		height := one - u*signU - v*signV
		fold := min(height, 0)
		x, y, z := float32(u+fold*signU), float32(v+fold*signV), float32(height)
		scale := top / sqrt(float32(x*x)+float32(float32(y*y)+float32(z*z)))
		store(data, size, round(x*scale), round(y*scale), round(z*scale), w)
	}
}

// quaternion restores the largest component of a unit quaternion from the other three.
func quaternion(data []byte) {
	for ; len(data) > 0; data = data[8:] {
		a, b, c, last := load(data, 2)
		x, y, z, one := float32(a), float32(b), float32(c), float32(last|3)
		w := sqrt(max(0, float32(2*one*one)-float32(float32(x*x)+float32(float32(y*y)+float32(z*z)))))
		scale := 32767 / math.Sqrt2 / one
		packed := pack16(round(w*scale), round(x*scale), round(y*scale), round(z*scale))
		binary.LittleEndian.PutUint64(data, bits.RotateLeft64(packed, 16*int(last&3)))
	}
}

// exponential turns a signed 8-bit exponent and 24-bit mantissa into a float32.
func exponential(data []byte) {
	for ; len(data) >= 4; data = data[4:] {
		v := int32(binary.LittleEndian.Uint32(data))
		power := math.Float32frombits(uint32(v>>24+127) << 23)
		binary.LittleEndian.PutUint32(data, math.Float32bits(power*float32(v<<8>>8)))
	}
}

// color turns YCoCg into RGBA. The highest set bit of alpha marks how many bits are in use.
func color(data []byte, size int) {
	top := int32(1)<<(8*size) - 1
	for ; len(data) > 0; data = data[4*size:] {
		luma, orange, green, alpha := load(data, size)
		luma, alpha = luma&top, alpha&top
		one := int32(1)<<bits.Len32(uint32(alpha)) - 1
		alpha = alpha<<1&one | alpha&1
		scale := float32(top) / float32(one)
		widen := func(v int32) int32 { return round(float32(v) * scale) }
		store(data, size, widen(luma+orange-green), widen(luma+green), widen(luma-orange-green), widen(alpha))
	}
}
