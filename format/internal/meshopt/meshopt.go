// Package meshopt decodes the buffer views of glTF's EXT_meshopt_compression
// and KHR_meshopt_compression, as appendices A and B of the latter specify.
package meshopt

import (
	"errors"
	"fmt"
)

// Mode names the codec of a stream.
type Mode string

// The codecs.
const (
	Attributes Mode = "ATTRIBUTES"
	Triangles  Mode = "TRIANGLES"
	Indices    Mode = "INDICES"
)

// Layout describes a stream. Its fields are those of the glTF extension object.
type Layout struct {
	Mode       Mode
	Filter     Filter
	Count      int
	ByteStride int
}

var (
	errShort = errors.New("the data ends too early")
	errLong  = errors.New("data is left over after the last element")
)

// Decode returns Count elements of ByteStride bytes. It allocates only for a
// count that data could hold, which is at most 1024 times its own size.
func Decode(data []byte, layout Layout) ([]byte, error) {
	if layout.Count < 0 {
		return nil, fmt.Errorf("count %d is negative", layout.Count)
	}
	filter, err := layout.filter()
	if err != nil {
		return nil, err
	}
	var out []byte
	switch layout.Mode {
	case Attributes:
		out, err = decodeAttributes(data, layout.Count, layout.ByteStride)
	case Triangles:
		out, err = decodeTriangles(data, layout.Count, layout.ByteStride)
	case Indices:
		out, err = decodeIndices(data, layout.Count, layout.ByteStride)
	default:
		err = fmt.Errorf("unknown mode %q", layout.Mode)
	}
	if err == nil && filter != nil {
		filter(out)
	}
	return out, err
}

func errHeader(header byte) error {
	return fmt.Errorf("header byte %#02x is of no known version of this mode", header)
}

// unzigzag maps 0, 1, 2, 3, ... to 0, −1, 1, −2, ...
func unzigzag(v uint32) uint32 { return v>>1 ^ -(v & 1) }
