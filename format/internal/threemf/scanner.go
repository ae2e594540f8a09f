package threemf

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"example.com/termrast/scene"
)

const (
	// maxMarkupBytes bounds one tag, comment or wanted text, which must fit the window.
	maxMarkupBytes = 32 << 20
	maxAttributes  = 1024
)

// scanner walks XML through a window and allocates nothing for an element;
// encoding/xml spends most of a mesh's time on doing so. It knows elements by their
// names without prefix, and expands no declared entities. It keeps its first
// failure, which ends all loops over it.
type scanner struct {
	from     io.Reader
	progress func(bytes int) error
	ended    bool
	err      error

	window []byte
	// start is where the present tag begins in window, and at is where it ends.
	start, at int
	// The lines and bytes that have left the window.
	linesBefore, bytesBefore int

	// depth counts the open elements. An empty-element tag opens none.
	depth int
	// The present start tag, valid until the scanner moves on.
	name       []byte
	attributes []attribute
	empty      bool
}

type attribute struct{ name, value []byte }

func newScanner(from io.Reader, windowSize int, progress func(bytes int) error) *scanner {
	return &scanner{from: from, progress: progress, window: make([]byte, 0, windowSize)}
}

// failf records a failure at the present tag.
func (s *scanner) failf(format string, args ...any) {
	if s.err == nil {
		line := 1 + s.linesBefore + bytes.Count(s.window[:s.start], []byte("\n"))
		s.err = fmt.Errorf("line %d, byte %d: %w", line, s.bytesBefore+s.start, fmt.Errorf(format, args...))
	}
}

// document calls read at the root element. It reads on to the end, where the archive checks its sum.
func (s *scanner) document(read func(*scanner)) error {
	if !s.nextStart(0) {
		s.failf("it holds no XML")
		return s.err
	}
	read(s)
	for s.nextStart(0) {
	}
	return s.err
}

// children stops at each element directly within the present one, and yields its name.
func (s *scanner) children() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		if s.empty {
			return
		}
		for depth := s.depth; s.nextStart(depth) && yield(s.name); {
		}
	}
}

// nextStart moves to the next start tag that has depth open elements round it.
// It reports false once the innermost of those is closed.
func (s *scanner) nextStart(depth int) bool {
	for s.err == nil && s.depth >= depth {
		if !s.skipText() {
			if s.depth > 0 {
				s.failf("the XML ends too soon, with elements still open")
			}
			return false
		}
		before := s.depth
		if s.markup() && before == depth {
			return true
		}
	}
	return false
}

// skipText moves to the next '<'. Between tags there is seldom more than indentation.
func (s *scanner) skipText() bool {
	for {
		for i, c := range s.window[s.at:] {
			if c == '<' {
				s.at += i
				s.start = s.at
				return true
			}
		}
		s.start, s.at = len(s.window), len(s.window)
		if !s.refill() {
			return false
		}
	}
}

// text returns the present element's text up to its first markup.
func (s *scanner) text() []byte {
	for !s.empty {
		if length := bytes.IndexByte(s.window[s.at:], '<'); length >= 0 {
			return s.window[s.at:][:length]
		}
		if !s.refill() {
			break
		}
	}
	return nil
}

// refill drops what lies before the present tag and reads more. It reports whether there was any.
func (s *scanner) refill() bool {
	if s.ended || s.err != nil {
		return false
	}
	s.linesBefore += bytes.Count(s.window[:s.start], []byte("\n"))
	s.bytesBefore += s.start
	kept := copy(s.window, s.window[s.start:])
	s.window, s.start, s.at = s.window[:kept], 0, s.at-s.start
	if kept > maxMarkupBytes {
		s.failf("a tag or comment is %w of %d MiB", scene.ErrLimit, maxMarkupBytes>>20)
		return false
	}
	s.window = slices.Grow(s.window, kept)
	n, err := fill(s.from, s.window[kept:cap(s.window)])
	s.window, s.ended = s.window[:kept+n], err != nil
	if stopped := s.progress(n); stopped != nil {
		s.failf("%w", stopped)
	} else if s.ended && !errors.Is(err, io.EOF) {
		s.start = len(s.window)
		s.failf("%w", damaged(err))
	}
	return n > 0 && s.err == nil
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
