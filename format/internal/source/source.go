// Package source gives a reader all that it takes from outside: the model's
// bytes, the files and textures that the model names, and a way to report
// progress and warnings. It holds the limits that guard them.
//
// A reader's errors and warnings say where and what, and may quote the file's
// bytes. Package format adds the file's name and makes them printable.
package source

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/scene"
)

const maxWarnings = 20

// Input is what a Source is made from.
type Input struct {
	// Name is the file's name without its folder.
	Name string
	// Step names the time step to read, or is empty for the earliest.
	Step string
	Data *io.SectionReader
	// Packed is the size of the file that Data was unpacked from, or 0.
	Packed int64
	// Folder holds the companion files. Its zero value has none.
	Folder Folder
	// Progress may be nil. Its calls never overlap.
	Progress func(fraction float64)
}

// Source is one model being read. Its methods may be called from several goroutines.
type Source struct {
	in       Input
	ctx      context.Context
	textures textures

	mutex      sync.Mutex
	fraction   float64
	warnings   []string
	paths      map[string]bool
	references References
	listings   map[string]map[string]string
	companions map[stamp][]companion
	// stored is the size of the model's files, which sets the limits on the other two.
	stored, unpacked, pixels int64
}

// New returns a source whose reading stops when ctx ends.
func New(ctx context.Context, in Input) *Source {
	return &Source{
		in: in, ctx: ctx, textures: newTextures(), stored: cmp.Or(in.Packed, in.Data.Size()),
		paths: map[string]bool{}, listings: map[string]map[string]string{}, companions: map[stamp][]companion{},
		references: References{pictures: map[mention]bool{}, unread: map[mention]bool{}},
	}
}

// Replace makes data the input, for a model that has been converted. No reader may have begun.
func (s *Source) Replace(data *io.SectionReader) { s.in.Data, s.stored = data, data.Size() }

// FromBytes returns a source for data in memory, with companion files in folder.
func FromBytes(name string, data []byte, folder Folder) *Source {
	return New(context.Background(), Input{Name: name, Data: InMemory(data), Folder: folder})
}

// InMemory returns data in the form that Input takes.
func InMemory(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

// Name returns the file's name without its folder.
func (s *Source) Name() string { return s.in.Name }

// Step returns Input.Step.
func (s *Source) Step() string { return s.in.Step }

// Size returns the input's length in bytes.
func (s *Source) Size() int64 { return s.in.Data.Size() }

// ReadAt implements [io.ReaderAt]. It fails once the context has ended.
func (s *Source) ReadAt(p []byte, offset int64) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	return s.in.Data.ReadAt(p, offset)
}

// Head returns the first n bytes, or as many as can be read.
func (s *Source) Head(n int) []byte {
	head := make([]byte, min(int64(n), s.Size()))
	n, _ = s.ReadAt(head, 0) // the reader meets the error again
	return head[:n]
}

// Bytes returns the whole input.
func (s *Source) Bytes() ([]byte, error) {
	data := make([]byte, s.Size())
	return data, s.Fill(data, 0)
}

// Fill reads len(data) bytes from offset on on all CPUs if they are many.
func (s *Source) Fill(data []byte, offset int64) error {
	const span = 1 << 20
	errs := make([]error, len(data)/span+1)
	parallel.Spans(len(data), span, func(from, to int) {
		if len(data) > span {
			grow.Commit(data[from:to])
		}
		_, errs[from/span] = io.ReadFull(io.NewSectionReader(s, offset+int64(from), int64(to-from)), data[from:to])
	})
	return cmp.Or(errs...)
}

// UTF8 returns r's text without a byte-order mark, converted if the mark says UTF-16.
func UTF8(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Close drops the textures that still wait to be decoded.
func (s *Source) Close() { s.textures.closed.Store(true) }

// Context returns the context that cancels the reading.
func (s *Source) Context() context.Context { return s.ctx }

// Progress reports that done parts of total are read. It returns the
// context's error, upon which the reader stops.
func (s *Source) Progress(done, total int64) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	fraction := min(float64(done)/float64(max(total, 1)), 1)
	if fraction > s.fraction && s.in.Progress != nil {
		s.fraction = fraction
		s.in.Progress(fraction)
	}
	return s.ctx.Err()
}

// Warnf records a fault that does not stop the model from showing. Repeats are
// dropped, and one last warning stands for all that follow the first maxWarnings.
func (s *Source) Warnf(format string, args ...any) {
	warning := fmt.Sprintf(format, args...)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if slices.Contains(args, any(scene.ErrLimit)) {
		s.references.pastLimit = true
	}
	if len(s.warnings) > maxWarnings || slices.Contains(s.warnings, warning) {
		return
	}
	if len(s.warnings) == maxWarnings {
		warning = "further warnings are left out"
	}
	s.warnings = append(s.warnings, warning)
}

// Warnings returns the warnings so far, in order.
func (s *Source) Warnings() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.warnings)
}

// ErrEmpty is the error of a model that was read and holds nothing.
var ErrEmpty = errors.New("nothing to draw: it has no faces, lines or points")
