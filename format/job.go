package format

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"
	"sync/atomic"

	"example.com/termrast/format/internal/archive"
	"example.com/termrast/format/internal/source"
	"example.com/termrast/format/internal/spool"
	"example.com/termrast/scene"
)

// Parsed is what [Options.Progress] hears once the file's bytes are read. Normals and textures take the rest.
const Parsed = 0.9

// job takes one model from its bytes to a finished scene.
type job struct {
	ctx  context.Context
	name string
	// path is where another program finds the model on disk, or empty.
	path string
	// packed is the size of the gzip or zip file that they came from, or 0.
	packed int64
	folder source.Folder
	opts   Options
	// member is the model's path in a zip archive, if one was asked for, and archive is set once that is open.
	member  string
	archive *archive.Archive
	// noConverter, if set, is why no converter may run.
	noConverter error
	// step is the time step that was asked for, if any. index, if set, is filled in place of a scene.
	step  string
	index *Index
}

// locate returns the file that holds the model called name: itself, or the archive or the list of steps that name leads into.
func (j *job) locate(name string, stat func(string) (fs.FileInfo, error)) (outer string, info fs.FileInfo, err error) {
	info, err = stat(name)
	if err == nil {
		return name, info, nil
	}
	if folder, step := filepath.Split(name); strings.HasPrefix(step, "t=") && listsSteps(filepath.Clean(folder)) {
		j.step = step
		return j.locate(folder[:len(folder)-1], stat)
	}
	outer, j.member, info = splitArchive(name, stat)
	if info == nil {
		return "", nil, err
	}
	return outer, info, nil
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
	info, err = file.Stat() // the path may have been given to a new file since
	if err != nil {
		return nil, source.Cause(err)
	}
	seekable, ok := file.(io.ReaderAt)
	if !ok {
		return j.stream(func() (io.ReadCloser, error) { return io.NopCloser(file), nil })
	}
	data := &sizedFile{ReaderAt: seekable}
	model, err := j.unpack(io.NewSectionReader(data, 0, info.Size()))
	if data.cutOff.Load() {
		return model, source.ErrCutOff
	}
	return model, err
}

// sizedFile is a file that is read only within the size that it had when opened. It notes if it has shrunk since.
type sizedFile struct {
	io.ReaderAt
	cutOff atomic.Bool
}

func (f *sizedFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := f.ReaderAt.ReadAt(p, offset)
	if n < len(p) && errors.Is(err, io.EOF) {
		f.cutOff.Store(true)
	}
	return n, err
}

func (j job) stream(open func() (io.ReadCloser, error)) (*File, error) {
	j.path = ""
	return j.through(open, func(size int64) error {
		if size > source.MaxUnpackedBytes {
			return fmt.Errorf("%w of %d MiB for a stream; save it as a file", scene.ErrLimit, source.MaxUnpackedBytes>>20)
		}
		return nil
	}, job.unpack)
}

// step takes a job on from some form of its data.
type step func(job, *io.SectionReader) (*File, error)

// through spools a stream, and goes on with that in place of the file.
func (j job) through(open func() (io.ReadCloser, error), check func(size int64) error, next step) (*File, error) {
	s, err := spool.New(j.ctx, open, check)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	return next(j, s.Contents())
}

func (j job) read(data *io.SectionReader) (*File, error) {
	src := j.source(data)
	r, converter, err := identify(src)
	switch {
	case j.ctx.Err() != nil:
		return nil, j.ctx.Err()
	case err != nil:
		return nil, err
	case converter != nil:
		return j.convert(src, converter)
	case j.archive == nil && (j.member != "" || r == readerFor("3mf") && isZip(src.Head(4))):
		return j.unzip(src, data)
	}
	return j.readAs(src, r)
}

func (j job) source(data *io.SectionReader) *source.Source {
	in := source.Input{Name: j.name, Step: j.step, Data: data, Packed: j.packed, Folder: j.folder}
	if j.opts.Progress != nil {
		in.Progress = func(fraction float64) { j.opts.Progress(Parsed * fraction) }
	}
	return source.New(j.ctx, in)
}

func (j job) readAs(src *source.Source, r *reader) (*File, error) {
	defer src.Close()
	if j.index != nil {
		return j.readIndex(src)
	}
	if r.naming != nil {
		src.ScanNames(r.naming(src))
	}
	s, err := r.read(src)
	if err == nil {
		err = src.Progress(1, 1)
	}
	if err == nil {
		err = finish(src, s, r.ownShading, j.opts.Preview)
	}
	switch {
	case j.ctx.Err() != nil:
		return nil, j.ctx.Err()
	case err != nil:
		return &File{Paths: src.Paths()}, err
	case j.opts.Progress != nil:
		j.opts.Progress(1)
	}
	inText := src.References()
	references := References{Unlisted: inText.Partial(), inText: inText}
	return &File{Scene: s, Format: r.name, Warnings: src.Warnings(), Paths: src.Paths(), References: references}, nil
}
