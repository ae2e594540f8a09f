package format

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"example.com/termrast/format/internal/source"
)

// maxSpoolMemory is the most of a stream that is kept in memory rather than in a temporary file.
const maxSpoolMemory = 16 << 20

// spool holds a whole stream, since readers need its size and seek in it.
type spool struct {
	ctx    context.Context
	check  func(size int64) error
	size   int64
	memory []byte
	file   *os.File
}

// spoolStream returns when ctx ends even if opening or reading blocks, as a pipe's may.
func spoolStream(ctx context.Context, open func() (io.ReadCloser, error), check func(size int64) error) (*spool, error) {
	s, filled := &spool{ctx: ctx, check: check}, make(chan error)
	go func() {
		select {
		case filled <- s.fill(open):
		case <-ctx.Done():
			s.close()
		}
	}()
	select {
	case err := <-filled:
		if err != nil {
			s.close()
			return nil, err
		}
		return s, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (s *spool) fill(open func() (io.ReadCloser, error)) error {
	r, err := open()
	if err != nil {
		return source.Cause(err)
	}
	defer r.Close()
	_, err = io.Copy(s, r)
	return err
}

func (s *spool) Write(p []byte) (int, error) {
	s.size += int64(len(p))
	err := errors.Join(s.ctx.Err(), s.check(s.size))
	if err != nil {
		return 0, err
	}
	if s.memory = append(s.memory, p...); s.size > maxSpoolMemory {
		if err := s.flush(); err != nil {
			return 0, fmt.Errorf("cannot keep it in a temporary file: %w", err)
		}
	}
	return len(p), nil
}

func (s *spool) flush() (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "termrast-"); err != nil {
			return err
		}
		_ = os.Remove(s.file.Name()) // so that a killed program leaves nothing; on Windows close does it
	}
	_, err = s.file.Write(s.memory)
	s.memory = s.memory[:0]
	return err
}

func (s *spool) contents() *io.SectionReader {
	if s.file == nil {
		return source.InMemory(s.memory)
	}
	s.memory = nil
	return io.NewSectionReader(s.file, 0, s.size)
}

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}
