package format

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/gzip"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/format/internal/stl"
)

const gzipSignature = "\x1f\x8b\x08"

// unpack undoes gzip.
func (j job) unpack(data *io.SectionReader) (*File, error) {
	if !j.beginsWith(data, gzipSignature) {
		return j.transcode(data)
	}
	if ext := path.Ext(j.name); strings.EqualFold(ext, ".gz") {
		j.name = strings.TrimSuffix(j.name, ext)
	}
	j.path, j.packed = "", cmp.Or(j.packed, data.Size())
	packed := io.NewSectionReader(data, 0, data.Size())
	consumed := func() int64 {
		offset, _ := packed.Seek(0, io.SeekCurrent) // cannot fail
		return offset
	}
	open := func() (io.ReadCloser, error) {
		r, err := gzip.NewReader(packed)
		return gzipErrors{r, consumed}, describeGzip(err, consumed())
	}
	return j.through(open, func(size int64) error { return source.CheckGrowth(min(consumed(), j.packed), size) }, job.transcode)
}

// gzipErrors adds the place to a gzip stream's errors.
type gzipErrors struct {
	io.ReadCloser
	offset func() int64
}

func (g gzipErrors) Read(p []byte) (int, error) {
	n, err := g.ReadCloser.Read(p)
	if errors.Is(err, gzip.ErrHeader) { // padding after the last member, which gzip itself lets pass
		err = io.EOF
	}
	return n, describeGzip(err, g.offset())
}

func describeGzip(err error, offset int64) error {
	switch {
	case err == nil || errors.Is(err, io.EOF):
		return err
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("byte %d: the gzip data is truncated", offset)
	}
	return fmt.Errorf("before byte %d: the gzip data is damaged: %w", offset, err)
}

// transcode turns text with a byte-order mark into plain UTF-8.
func (j job) transcode(data *io.SectionReader) (*File, error) {
	if !j.beginsWith(data, "\xef\xbb\xbf", "\xff\xfe", "\xfe\xff") {
		return j.read(data)
	}
	return j.through(func() (io.ReadCloser, error) {
		return io.NopCloser(source.UTF8(io.NewSectionReader(data, 0, data.Size()))), nil
	}, func(int64) error { return nil }, job.read)
}

// beginsWith looks for signatures, which a binary STL's free header may have by chance.
func (j job) beginsWith(data *io.SectionReader, signatures ...string) bool {
	src := source.New(j.ctx, source.Input{Data: data})
	head := src.Head(4)
	for _, signature := range signatures {
		if bytes.HasPrefix(head, []byte(signature)) {
			return !stl.IsBinary(src)
		}
	}
	return false
}
