package format

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"runtime"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/scene"
)

// readShare is the part of the progress that the reader reports. Finishing takes the rest.
const readShare = 0.9

// job takes one model from its bytes to a finished scene.
type job struct {
	ctx  context.Context
	name string
	// path is where another program finds these very bytes, or empty.
	path string
	// packed is the size of the gzip file that they came from, or 0.
	packed int64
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
			return fmt.Errorf("%w of %d MiB for a stream; save it as a file", scene.ErrLimit, source.MaxUnpackedBytes>>20)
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
	in := source.Input{Name: j.name, Data: data, Packed: j.packed, Folder: j.folder}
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
		return &File{Paths: src.Paths()}, err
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
