// Package laz decompresses the point records of LAZ files (Isenburg, "LASzip: lossless compression of LiDAR data", 2013).
//
// Points come in chunks that decode independently. A chunk stores its first record as it is.
// Each later one is predicted from those before, and what the prediction misses is arithmetic-coded.
package laz

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

var le = binary.LittleEndian

// Format is how a file's records are compressed.
type Format struct {
	// RecordSize is the bytes in a record once it is decompressed.
	RecordSize int
	// chunkSize is the points in each chunk, or variable if the chunk table gives them.
	chunkSize uint32
	// version is 2 for the pointwise scheme, and 3 or 4 for the layered one.
	version int
	// Each offset in the record is 0 if it lacks the item.
	timeAt, colorAt, infraredAt, extraAt int
	extraBytes                           int
	hasWaveform                          bool
}

const variable = math.MaxUint32

// The types of item.
const (
	byteItem       = 0
	point10Item    = 6
	timeItem       = 7
	rgb12Item      = 8
	waveform13Item = 9
	point14Item    = 10
	rgb14Item      = 11
	rgbNIR14Item   = 12
	waveform14Item = 13
	byte14Item     = 14
)

// itemSizes holds the size of each type of item but the extra bytes.
var itemSizes = map[int]int{
	point10Item: 20, timeItem: 8, rgb12Item: 6, waveform13Item: 29,
	point14Item: coreSize, rgb14Item: 6, rgbNIR14Item: 8, waveform14Item: 29,
}

var errOld = errors.New("it has the first version of LAZ's compression, which is not read; save it again with laszip or PDAL")

// ParseFormat reads the payload of the "laszip encoded" record.
func ParseFormat(payload []byte) (*Format, error) {
	const itemsAt, unchunked = 34, 1
	errDamaged := errors.New("its description of the compression is damaged")
	if len(payload) < itemsAt+6 || len(payload) < itemsAt+6*int(le.Uint16(payload[itemsAt-2:])) {
		return nil, errDamaged
	}
	f := &Format{chunkSize: le.Uint32(payload[12:]), version: int(le.Uint16(payload[itemsAt+4:]))}
	switch {
	case le.Uint16(payload) == unchunked || f.version == 1:
		return nil, errOld
	case f.version < 2 || f.version > 4:
		return nil, fmt.Errorf("it has version %d of LAZ's compression, which is not read", f.version)
	}
	first, extra := point10Item, byteItem
	if f.version > 2 {
		first, extra = point14Item, byte14Item
	}
	// The items come in the order of their types, with the extra bytes last.
	next := first
	for i := range int(le.Uint16(payload[itemsAt-2:])) {
		item, size := int(le.Uint16(payload[itemsAt+6*i:])), int(le.Uint16(payload[itemsAt+6*i+2:]))
		inOrder := item >= next && item <= first+3 && size == itemSizes[item]
		if (i == 0) != (item == first) || !inOrder && item != extra || f.extraAt > 0 || item == rgbNIR14Item && f.colorAt > 0 {
			return nil, errDamaged
		}
		switch item {
		case timeItem:
			f.timeAt = f.RecordSize
		case rgb12Item, rgb14Item:
			f.colorAt = f.RecordSize
		case rgbNIR14Item:
			f.colorAt, f.infraredAt = f.RecordSize, f.RecordSize+6
		case waveform13Item, waveform14Item:
			f.hasWaveform = true
		case extra:
			f.extraAt, f.extraBytes = f.RecordSize, size
		}
		f.RecordSize, next = f.RecordSize+size, item+1
	}
	if f.RecordSize == 0 || f.chunkSize == 0 {
		return nil, errDamaged
	}
	return f, nil
}

// Chunk is a run of points that decodes by itself.
type Chunk struct {
	// Offset and Size are in bytes, from the start of the first chunk.
	Offset, Size int64
	// First and Count are in points.
	First, Count int
}

// Chunks reads the chunk table that data begins with, for a file of this many points in at most room bytes.
func (f *Format) Chunks(data []byte, points int, room int64) ([]Chunk, error) {
	errDamaged := errors.New("its table of chunks is damaged")
	if len(data) < 8 || le.Uint32(data) != 0 {
		return nil, errDamaged
	}
	var (
		d, model = newDecoder(data[8:]), new(residualModel)
		chunks   []Chunk
		last     Chunk
		count    = f.chunkSize
	)
	if f.chunkSize == variable {
		count = 0
	}
	for left := le.Uint32(data[4:]); last.First+last.Count < points; left-- {
		if f.chunkSize == variable {
			count += uint32(d.residual(model, 32, 0))
		}
		size := int64(uint32(last.Size) + uint32(d.residual(model, 32, 1)))
		last = Chunk{Offset: last.Offset + last.Size, Size: size, First: last.First + last.Count}
		last.Count = min(int(count), points-last.First)
		if left == 0 || d.overran() || last.Offset+size > room || size < int64(f.RecordSize) && count > 0 {
			return nil, errDamaged
		}
		if count > 0 {
			chunks = append(chunks, last)
		}
	}
	return chunks, nil
}

// scheme decodes each record in place, over a copy of the one before it.
type scheme interface {
	next(record []byte)
	overran() bool
}

// Decode decompresses a chunk of count points, and passes its records to emit some hundreds at a time.
// It stops at emit's first error. References to waveforms are not decoded.
func (f *Format) Decode(chunk []byte, count int, emit func(records []byte) error) error {
	size := f.RecordSize
	records := make([]byte, size*min(count, 512))
	last := records[:copy(records, chunk[:size])]
	var s scheme
	if f.version == 2 {
		s = newPointwise(f, last, chunk[size:])
	} else {
		var err error
		s, err = newLayered(f, last, chunk[size:])
		if err != nil {
			return err
		}
	}
	for at, left := size, count*size; left > 0; at = 0 {
		records = records[:min(len(records), left)]
		for ; at < len(records); at += size {
			record := records[at : at+size]
			copy(record, last)
			s.next(record)
			last = record
		}
		if count > 1 && s.overran() {
			return errors.New("it ends before its last point")
		}
		if err := emit(records); err != nil {
			return err
		}
		left -= len(records)
	}
	return nil
}
