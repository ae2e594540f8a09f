package draco

import (
	"encoding/binary"
	"fmt"
	"math"
)

// reader reads a stream's little-endian fields. It keeps its first failure,
// after which every field is zero: check err before trusting one.
type reader struct {
	data []byte
	at   int
	err  error
}

func (r *reader) failf(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("byte %d of the Draco stream: %w", r.at, fmt.Errorf(format, args...))
	}
}

// holds reports whether n more bytes can be read, and fails if not.
func (r *reader) holds(n int) bool {
	if n > len(r.data)-r.at {
		r.failf("the stream ends too soon, after %d bytes", len(r.data))
	}
	return r.err == nil
}

// bytes returns the next n bytes, or nil.
func (r *reader) bytes(n int) []byte {
	if !r.holds(n) {
		return nil
	}
	r.at += n
	return r.data[r.at-n : r.at]
}

func (r *reader) uint8() int       { return int(littleEndian(r.bytes(1))) }
func (r *reader) int8() int        { return int(int8(r.uint8())) }
func (r *reader) uint16() int      { return int(littleEndian(r.bytes(2))) }
func (r *reader) uint32() uint32   { return uint32(littleEndian(r.bytes(4))) }
func (r *reader) int32() int32     { return int32(r.uint32()) }
func (r *reader) float32() float32 { return math.Float32frombits(r.uint32()) }

// varint reads a number of up to 32 bits.
func (r *reader) varint() int {
	value, size := binary.Uvarint(r.data[r.at:])
	if size == 0 {
		r.holds(len(r.data) + 1)
	} else if size < 0 || value > math.MaxUint32 {
		r.failf("a count has more than 32 bits")
	}
	if r.err != nil {
		return 0
	}
	r.at += size
	return int(value)
}

// littleEndian returns the number in up to eight bytes.
func littleEndian(b []byte) (value uint64) {
	for i, digit := range b {
		value |= uint64(digit) << (8 * i)
	}
	return value
}

// unzigzag maps 0, 1, 2, 3... to 0, −1, 1, −2...
func unzigzag(symbol int32) int32 { return int32(uint32(symbol)>>1) ^ -(symbol & 1) }
