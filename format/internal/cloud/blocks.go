package cloud

import (
	"cmp"
	"fmt"
	"sync"
	"sync/atomic"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/parallel"
)

// EachBlock reads count items in blocks of a size, on all CPUs. It reports the progress, and returns the earliest error.
// The first block is read before the others, since it chooses the origin. Each call gets a buffer to reuse.
func EachBlock(src *source.Source, count, size int, read func(from, to int, buffer *[]byte) error) error {
	var (
		blocks  = (count + size - 1) / size
		buffers = sync.Pool{New: func() any { return new([]byte) }}
		errs    = make([]error, blocks)
		done    atomic.Int64
		failed  atomic.Bool
	)
	do := func(block int) {
		if failed.Load() {
			return
		}
		buffer := buffers.Get().(*[]byte)
		defer buffers.Put(buffer)
		errs[block] = cmp.Or(read(block*size, min((block+1)*size, count), buffer), src.Progress(done.Add(1), int64(blocks)))
		if errs[block] != nil {
			failed.Store(true)
		}
	}
	if blocks > 0 {
		do(0)
		parallel.Each(blocks-1, func(i int) { do(i + 1) })
	}
	return cmp.Or(errs...)
}

// ReadInto replaces the buffer's contents with length bytes of the file.
func ReadInto(buffer *[]byte, src *source.Source, offset int64, length int) error {
	if offset < 0 || length < 0 || int64(length) > src.Size()-offset {
		return fmt.Errorf("the file is truncated: it has %d bytes, and should have %d more at byte %d", src.Size(), length, offset)
	}
	*buffer = grow.Reuse(*buffer, length)
	return src.Fill(*buffer, offset)
}

// CheckRoom refuses a count of points, each of at least size bytes, that cannot fit in the file after offset.
func CheckRoom(src *source.Source, offset int64, count uint64, size int) error {
	if room := uint64(max(src.Size()-offset, 0)) / uint64(size); count > room {
		return fmt.Errorf("the file is truncated: its header counts %d points, but it has room for %d", count, room)
	}
	return nil
}
