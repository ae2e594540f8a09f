package threemf

import "io"

const (
	chunkSize   = 64 << 10
	chunksAhead = 8
)

// aheadReader unpacks on a goroutine of its own while its user parses. The two take about as long.
type aheadReader struct {
	full, spare chan []byte
	chunk       []byte
	used        int
	// err is set before full is closed.
	err error
}

func readAhead(from io.Reader) *aheadReader {
	r := &aheadReader{full: make(chan []byte, chunksAhead), spare: make(chan []byte, chunksAhead)}
	for range chunksAhead {
		r.spare <- make([]byte, chunkSize)
	}
	go func() {
		defer close(r.full)
		for chunk := range r.spare {
			var n int
			n, r.err = fill(from, chunk[:chunkSize])
			if r.full <- chunk[:n]; r.err != nil {
				return
			}
		}
	}()
	return r
}

func (r *aheadReader) Read(p []byte) (int, error) {
	if r.used == len(r.chunk) {
		if r.chunk != nil {
			r.spare <- r.chunk
		}
		var more bool
		r.chunk, more = <-r.full
		if r.used = 0; !more {
			return 0, r.err
		}
	}
	n := copy(p, r.chunk[r.used:])
	r.used += n
	return n, nil
}

// stop returns once the goroutine has let go of the reader.
func (r *aheadReader) stop() {
	close(r.spare)
	for range r.full {
	}
}

// fill is io.ReadFull, but keeps a plain end apart from a decompressor's io.ErrUnexpectedEOF.
func fill(from io.Reader, buffer []byte) (filled int, err error) {
	for filled < len(buffer) && err == nil {
		var n int
		n, err = from.Read(buffer[filled:])
		filled += n
	}
	return filled, err
}
