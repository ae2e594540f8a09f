package meshopt

import (
	"encoding/binary"
	"fmt"
)

// decodeIndices reads the codec for any sequence of indices: each is a step from one of two running values.
func decodeIndices(data []byte, count, stride int) ([]byte, error) {
	const tail = 4
	if err := checkIndexStream(data, 0xd1, count, tail, stride); err != nil {
		return nil, err
	}
	out, steps := make([]byte, count*stride), byteReader{data: data[1 : len(data)-tail]}
	var last [2]uint32
	for i := range count {
		v := steps.varint()
		last[v&1] += unzigzag(v >> 1)
		putIndex(out, i, stride, last[v&1])
	}
	return out, steps.finish()
}

// checkIndexStream checks the header, and that there is room for a byte for each code.
func checkIndexStream(data []byte, header byte, codes, tail, stride int) error {
	switch {
	case stride != 2 && stride != 4:
		return fmt.Errorf("byteStride %d is neither 2 nor 4", stride)
	case codes > len(data)-1-tail:
		return errShort
	case data[0] != header:
		return errHeader(data[0])
	}
	return nil
}

func putIndex(out []byte, i, stride int, index uint32) {
	if stride == 2 {
		binary.LittleEndian.PutUint16(out[2*i:], uint16(index))
	} else {
		binary.LittleEndian.PutUint32(out[4*i:], index)
	}
}

// A byteReader gives zeros past the end of its data, and finish reports that.
type byteReader struct {
	data []byte
	at   int
}

func (r *byteReader) byte() (b byte) {
	if r.at < len(r.data) {
		b = r.data[r.at]
	}
	r.at++
	return b
}

// varint reads up to five bytes of LEB128, and drops the bits that do not fit.
func (r *byteReader) varint() (v uint32) {
	for shift := 0; shift < 32; shift += 7 {
		b := r.byte()
		v |= uint32(b&0x7f) << shift
		if b < 0x80 {
			break
		}
	}
	return v
}

func (r *byteReader) finish() error {
	switch {
	case r.at > len(r.data):
		return errShort
	case r.at < len(r.data):
		return errLong
	}
	return nil
}
