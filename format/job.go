package format

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"runtime"
	"strings"

	"github.com/klauspost/compress/gzip"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/format/internal/stl"
)

// readShare is the part of the progress that the reader reports. Finishing takes the rest.
const readShare = 0.9

// job takes one model from its bytes to a finished scene.
type job struct {
	ctx  context.Context
	name string
	// path is where another program finds these very bytes, or empty.
	path   string
	folder source.Folder
	opts   Options
}

func (j job) open(info fs.FileInfo, open func() (fs.File, error)) (*File, error) {
	switch {
	case info.IsDir():
		return nil, errors.New("it is a folder, not a file")
	case info.Mode()&fs.ModeDevice != 0:
		return nil, errors.New("it is a device, not a file")
	case !info.Mode().IsRegular():
		return j.stream(func() (io.ReadCloser, error) { return open() })
	}
	file, err := open()
	if err != nil {
		return nil, source.Cause(err)
	}
	defer file.Close()
	if info, err = file.Stat(); err != nil { // the path may have been given to a new file since
		return nil, source.Cause(err)
	}
	if seekable, ok := file.(io.ReaderAt); ok {
		return j.unpack(io.NewSectionReader(seekable, 0, info.Size()))
	}
	return j.stream(func() (io.ReadCloser, error) { return io.NopCloser(file), nil })
}

func (j job) stream(open func() (io.ReadCloser, error)) (*File, error) {
	return j.through(open, func(size int64) error {
		if size > source.MaxUnpackedBytes {
			return fmt.Errorf("past the limit of %d MiB for a stream; save it as a file", source.MaxUnpackedBytes>>20)
		}
		return nil
	}, job.unpack)
}

// through spools a stream, and goes on with that in place of the file.
func (j job) through(open func() (io.ReadCloser, error), check func(size int64) error, next func(job, *io.SectionReader) (*File, error)) (*File, error) {
	s, err := spoolStream(j.ctx, open, check)
	if err != nil {
		return nil, err
	}
	defer s.close()
	j.path = ""
	return next(j, s.contents())
}

// unpack undoes gzip.
func (j job) unpack(data *io.SectionReader) (*File, error) {
	if !j.beginsWith(data, "\x1f\x8b\x08") {
		return j.transcode(data)
	}
	if ext := path.Ext(j.name); strings.EqualFold(ext, ".gz") {
		j.name = strings.TrimSuffix(j.name, ext)
	}
	packed := io.NewSectionReader(data, 0, data.Size())
	consumed := func() int64 {
		offset, _ := packed.Seek(0, io.SeekCurrent) // cannot fail
		return offset
	}
	return j.through(func() (io.ReadCloser, error) {
		r, err := gzip.NewReader(packed)
		return gzipErrors{r, consumed}, describeGzip(err, consumed())
	}, func(size int64) error { return source.CheckUnpacked(consumed(), size) }, job.transcode)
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
		return io.NopCloser(source.NewUTF8Reader(io.NewSectionReader(data, 0, data.Size()))), nil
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

func (j job) read(data *io.SectionReader) (*File, error) {
	src := j.source(data)
	r, err := identify(src)
	if j.ctx.Err() != nil {
		return nil, j.ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	if r.read == nil {
		return j.convert(src, r)
	}
	return j.readAs(src, r)
}

func (j job) source(data *io.SectionReader) *source.Source {
	in := source.Input{Name: j.name, Data: data, Folder: j.folder}
	if j.opts.Progress != nil {
		in.Progress = func(fraction float64) { j.opts.Progress(readShare * fraction) }
	}
	return source.New(j.ctx, in)
}

func (j job) readAs(src *source.Source, r reader) (*File, error) {
	defer src.Close()
	s, err := r.read(src)
	if err == nil {
		collectAfter(src)
		err = finish(src, s, r.ownShading)
		collectAfter(src)
	}
	switch {
	case j.ctx.Err() != nil:
		return nil, j.ctx.Err()
	case err != nil:
		return nil, err
	case j.opts.Progress != nil:
		j.opts.Progress(1)
	}
	return &File{Scene: s, Format: r.name, Warnings: src.Warnings(), Paths: src.Paths()}, nil
}

// collectAfter frees a large file's working lists for the next step to use.
// Left to itself, the collector would wait until the heap had doubled.
func collectAfter(src *source.Source) {
	if src.Size() > 16<<20 {
		runtime.GC()
	}
}
