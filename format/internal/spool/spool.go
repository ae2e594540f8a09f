// Package spool holds a whole stream, since readers need its size and seek in it.
package spool

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"example.com/termrast/format/internal/source"
)

// MaxMemory is the most of a stream that is kept in memory rather than in a temporary file.
const MaxMemory = 16 << 20

// Spool is a stream that has been read to its end.
type Spool struct {
	ctx    context.Context
	check  func(size int64) error
	size   int64
	memory []byte
	file   *os.File
}

// New reads a stream, and calls check with its size as that grows.
// It returns when ctx ends even if opening or reading blocks, as a pipe's may.
func New(ctx context.Context, open func() (io.ReadCloser, error), check func(size int64) error) (*Spool, error) {
	s, filled := &Spool{ctx: ctx, check: check}, make(chan error)
	go func() {
		select {
		case filled <- s.fill(open):
		case <-ctx.Done():
			s.Close()
		}
	}()
	select {
	case err := <-filled:
		if err != nil {
			s.Close()
			return nil, err
		}
		return s, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (s *Spool) fill(open func() (io.ReadCloser, error)) error {
	r, err := open()
	if err != nil {
		return source.Cause(err)
	}
	defer r.Close()
	_, err = io.Copy(s, r)
	return err
}

// Write appends to the stream.
func (s *Spool) Write(p []byte) (int, error) {
	s.size += int64(len(p))
	err := errors.Join(s.ctx.Err(), s.check(s.size))
	if err != nil {
		return 0, err
	}
	s.memory = append(s.memory, p...)
	if s.size > MaxMemory {
		if err := s.flush(); err != nil {
			return 0, fmt.Errorf("cannot keep it in a temporary file: %w", err)
		}
	}
	return len(p), nil
}

func (s *Spool) flush() (err error) {
	if s.file == nil {
		s.file, err = os.CreateTemp("", "termrast-")
		if err != nil {
			return err
		}
		_ = os.Remove(s.file.Name()) // so that a killed program leaves nothing; on Windows close does it
	}
	_, err = s.file.Write(s.memory)
	s.memory = s.memory[:0]
	return err
}

// Contents returns the stream's bytes, which last until Close.
func (s *Spool) Contents() *io.SectionReader {
	if s.file == nil {
		return source.InMemory(s.memory)
	}
	s.memory = nil
	return io.NewSectionReader(s.file, 0, s.size)
}

// Close frees the temporary file.
func (s *Spool) Close() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}
