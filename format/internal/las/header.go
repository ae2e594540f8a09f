package las

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"example.com/termrast/format/internal/cloud"
	"example.com/termrast/format/internal/numeric"
	"example.com/termrast/format/internal/source"
)

var le = binary.LittleEndian

// header is the public header block, and the variable-length records that matter here.
type header struct {
	pointsAt           int64
	format, recordSize int
	compressed         bool
	count              uint64
	scale, offset      [3]float64
	// Each payload is nil if the file lacks the record.
	laszip, extraBytes, wkt, geoKeys []byte
}

func readHeader(src *source.Source) (*header, error) {
	const legacySize, size14 = 227, 375
	head := src.Head(size14)
	switch {
	case !Is(head):
		return nil, errors.New("not a LAS point cloud: it does not begin with LASF, though a well log may have this extension")
	case len(head) < legacySize:
		return nil, errors.New("the file is truncated: it ends in its header")
	}
	h := &header{
		pointsAt: int64(le.Uint32(head[96:])), format: int(head[104] & 0x3f), compressed: head[104]&0xc0 != 0,
		recordSize: int(le.Uint16(head[105:])), count: uint64(le.Uint32(head[107:])),
	}
	for axis := range 3 {
		h.scale[axis], h.offset[axis] = numeric.Float64.At(head[131+8*axis:]), numeric.Float64.At(head[155+8*axis:])
	}
	size := int64(le.Uint16(head[94:]))
	if err := h.readRecords(src, size, le.Uint32(head[100:]), false); err != nil {
		return nil, err
	}
	if minor := head[25]; minor >= 4 && size >= size14 && len(head) == size14 {
		if count := le.Uint64(head[247:]); count > 0 {
			h.count = count
		}
		// Records after the points hold nothing that the points cannot be read without.
		_ = h.readRecords(src, int64(le.Uint64(head[235:])), min(le.Uint32(head[243:]), 64), true)
	}
	switch {
	case h.format >= len(layouts):
		return nil, fmt.Errorf("its point format is %d, and LAS has only 0 to %d", h.format, len(layouts)-1)
	case h.recordSize < layouts[h.format].size:
		return nil, fmt.Errorf("its records have %d bytes, and point format %d needs %d", h.recordSize, h.format, layouts[h.format].size)
	case h.scale[0] == 0 || h.scale[1] == 0 || h.scale[2] == 0:
		return nil, errors.New("its header gives a scale of 0")
	}
	return h, nil
}

// readRecords reads variable-length records. Extended ones follow the points, and have a length of 64 bits.
func (h *header) readRecords(src *source.Source, at int64, count uint32, extended bool) error {
	const maxPayload = 1 << 20
	size := 54
	if extended {
		size = 60
	}
	var record []byte
	for ; count > 0 && (extended || at+int64(size) <= h.pointsAt); count-- {
		if err := cloud.ReadInto(&record, src, at, size); err != nil {
			return err
		}
		length := int64(le.Uint16(record[20:]))
		if extended {
			length = int64(le.Uint64(record[20:]) & (1<<62 - 1))
		}
		if payload := h.payload(cString(record[2:18]), le.Uint16(record[18:])); payload != nil && length <= maxPayload {
			if err := cloud.ReadInto(payload, src, at+int64(size), int(length)); err != nil {
				return err
			}
		}
		at += int64(size) + length
	}
	return nil
}

// payload returns the place for a kind of record, or nil if it is not wanted.
func (h *header) payload(user string, id uint16) *[]byte {
	switch {
	case user == "laszip encoded" && id == 22204:
		return &h.laszip
	case user == "LASF_Spec" && id == 4:
		return &h.extraBytes
	case user == "LASF_Projection" && id == 2112:
		return &h.wkt
	case user == "LASF_Projection" && id == 34735:
		return &h.geoKeys
	}
	return nil
}

func cString(data []byte) string {
	text, _, _ := bytes.Cut(data, []byte{0})
	return string(bytes.TrimSpace(text))
}

// isGeographic reports whether the coordinate system has longitude and latitude.
func (h *header) isGeographic() bool {
	if len(h.wkt) > 1 {
		return bytes.Contains(h.wkt, []byte("GEOGC")) && !bytes.Contains(h.wkt, []byte("PROJC"))
	}
	// GeoTIFF's keys follow a header, and each is an identifier, a place, a count and a value.
	const modelTypeKey, geographicModel = 1024, 2
	for at := 8; at+8 <= len(h.geoKeys); at += 8 {
		if le.Uint16(h.geoKeys[at:]) == modelTypeKey {
			return le.Uint16(h.geoKeys[at+6:]) == geographicModel
		}
	}
	return false
}
