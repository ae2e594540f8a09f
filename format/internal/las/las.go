// Package las reads lidar point clouds in ASPRS's LAS 1.0 to 1.4, and in LAZ and COPC, which compress it.
package las

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"example.com/termrast/format/internal/assemble"
	"example.com/termrast/format/internal/cloud"
	"example.com/termrast/format/internal/laz"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// Is reports whether a file has the signature of LAS, which LAZ shares.
func Is(head []byte) bool { return bytes.HasPrefix(head, []byte("LASF")) }

// IsCompressed reports whether a file is LAZ, which sets the top bits of the point format.
func IsCompressed(head []byte) bool { return Is(head) && len(head) > 104 && head[104]&0xc0 != 0 }

// Read reads a LAS or LAZ file. The bounds in its header are not trusted.
func Read(src *source.Source) (*scene.Scene, error) {
	h, err := readHeader(src)
	if err != nil {
		return nil, err
	}
	read := h.readPlain
	if h.compressed {
		read = h.readCompressed
	}
	points, err := read(src)
	if err != nil {
		return nil, err
	}
	s := points.Scene()
	s.Up = geom.Z
	if h.isGeographic() {
		cloud.SetGeographic(s)
	}
	return s, nil
}

func (h *header) readPlain(src *source.Source) (*cloud.Builder, error) {
	return cloud.ReadRecords(src, h.attributes(), h.pointsAt, h.count, h.recordSize, nil)
}

func (h *header) readCompressed(src *source.Source) (*cloud.Builder, error) {
	format, err := laz.ParseFormat(h.laszip)
	if err != nil {
		return nil, err
	}
	if format.RecordSize != h.recordSize {
		return nil, fmt.Errorf("its header gives records of %d bytes, and its compression of %d", h.recordSize, format.RecordSize)
	}
	const colorAndPosition = 16
	count, extra := int(min(h.count, 1<<40)), h.recordSize-layouts[h.format].size
	err = cmp.Or(assemble.CheckLimits(0, count), cloud.CheckWidth(extra), src.Unpack(int64(count)*int64(colorAndPosition+extra)))
	if err != nil {
		return nil, err
	}
	chunks, err := h.readChunkTable(src, format, count)
	if err != nil {
		return nil, err
	}
	points, err := cloud.New(h.attributes(), count)
	if err != nil {
		return nil, err
	}
	points.Resize(count)
	return points, cloud.EachBlock(src, len(chunks), 1, func(i, _ int, buffer *[]byte) error {
		chunk := chunks[i]
		if err := cloud.ReadInto(buffer, src, h.chunksAt()+chunk.Offset, int(chunk.Size)); err != nil {
			return err
		}
		err := format.Decode(*buffer, chunk.Count, func(records []byte) error {
			rows := cloud.Rows{Bytes: records, Count: len(records) / h.recordSize}
			points.Put(chunk.First, rows)
			chunk.First += rows.Count
			return src.Context().Err()
		})
		if err != nil {
			return fmt.Errorf("chunk %d of %d is damaged: %w", i+1, len(chunks), err)
		}
		return nil
	})
}

// chunksAt returns where the chunks begin, after the offset of their table.
func (h *header) chunksAt() int64 { return h.pointsAt + 8 }

func (h *header) readChunkTable(src *source.Source, format *laz.Format, count int) ([]laz.Chunk, error) {
	var data []byte
	if err := cloud.ReadInto(&data, src, h.pointsAt, 8); err != nil {
		return nil, err
	}
	if int64(le.Uint64(data)) == -1 { // a writer that cannot seek puts the offset last
		if err := cloud.ReadInto(&data, src, src.Size()-8, 8); err != nil {
			return nil, err
		}
	}
	at := int64(le.Uint64(data))
	if at < h.chunksAt() || at > src.Size()-8 {
		return nil, errors.New("the file is truncated: it ends before its table of chunks")
	}
	if err := cloud.ReadInto(&data, src, at, 8); err != nil {
		return nil, err
	}
	const mostPerChunk = 16 // two differences of 32 bits, with their lengths
	if err := cloud.ReadInto(&data, src, at, int(min(src.Size()-at, 64+mostPerChunk*int64(le.Uint32(data[4:]))))); err != nil {
		return nil, err
	}
	return format.Chunks(data, count, at-h.chunksAt())
}
