package numeric

import "encoding/binary"

// BitReader reads fields that are packed from each byte's lowest bit. Past the end, bits are zero.
type BitReader struct {
	Data []byte
	// At counts the bits read so far.
	At uint
}

// Peek returns at least the next 57 bits.
func (b *BitReader) Peek() uint64 {
	var word [8]byte
	if i := b.At / 8; i+8 <= uint(len(b.Data)) {
		word = [8]byte(b.Data[i:])
	} else if i < uint(len(b.Data)) {
		copy(word[:], b.Data[i:])
	}
	return binary.LittleEndian.Uint64(word[:]) >> (b.At % 8)
}
