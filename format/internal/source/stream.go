package source

// This file parses a large file on all CPUs, as a pipeline with ordered output. A worker reads the next block
// of whole records under one lock, and parses it with no lock. The first worker also merges every block, in
// order, so that the tables that merging uses stay in one CPU's cache. The result and the first error are those
// of a sequential parse, and memory holds a few blocks for each worker.

import (
	"errors"
	"io"
	"runtime"
	"sync"

	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/parallel"
)

const (
	// blockSize keeps a block and what is parsed from it in a core's own cache.
	blockSize = 256 << 10
	// maxWorkers is where reading and merging, which take turns, become the bottleneck.
	maxWorkers = 8
)

// Block is a run of whole records.
type Block struct {
	// Data may be overwritten by its parser.
	Data   []byte
	Offset int64
	// Last reports that the file ends with this block.
	Last bool
}

// Cutter returns the length of the whole records that data begins with, and
// whether they are the last that it wants. Given 0 and false, Stream calls it
// again with more data. Its calls come in order.
type Cutter func(data []byte, atEnd bool) (length int, done bool)

// Parser takes one block at a time through a [Source.Stream]. It keeps its buffers from block to block.
type Parser interface {
	// Parse runs beside the other parsers.
	Parse(Block) error
	// Merge adds what Parse found to the result. Blocks merge one at a time, in order.
	Merge() error
}

// Stream parses the input from offset on all CPUs, holding only a few blocks.
// It returns where the last block ended, or the earliest block's error.
func (s *Source) Stream(offset int64, cut Cutter, newParser func() Parser) (end int64, err error) {
	workers := int(min(int64(runtime.GOMAXPROCS(0)), maxWorkers, (s.Size()-offset)/blockSize+1))
	st := stream{src: s, cut: cut, newParser: newParser, offset: offset}
	st.changed.L = &st.lock
	parallel.Each(workers, func(worker int) {
		if worker > 0 {
			st.help()
			return
		}
		defer st.stop() // even a panic must release the others
		err = st.mergeAll()
	})
	return st.offset, err
}

type stream struct {
	src       *Source
	newParser func() Parser

	// reading guards cut, offset and ended. It is taken before lock.
	reading sync.Mutex
	cut     Cutter
	offset  int64
	ended   bool

	lock    sync.Mutex
	changed sync.Cond
	// queue holds, in order, the jobs that have been read and not merged.
	queue []*job
	// closed says that no more jobs are to be started.
	closed bool
}

// ownJobs is those of one worker, which keeps their memory in its CPU's cache.
type ownJobs [5]job

// job is a block on its way.
type job struct {
	parser Parser
	buffer []byte
	block  Block
	// last says that no block follows.
	last, parsed, busy bool
	err                error
}

var errPanic = errors.New("a parser panicked")

// mergeAll merges blocks as they are ready, and parses others meanwhile.
func (st *stream) mergeAll() error {
	for own := new(ownJobs); ; {
		j, parsed := st.next(own, true)
		switch {
		case !parsed:
			st.parse(j)
			continue
		case j.err != nil:
			return j.err
		}
		if err := j.parser.Merge(); err != nil {
			return err
		}
		if err := st.src.Progress(j.block.Offset+int64(len(j.block.Data)), st.src.Size()); err != nil || j.last {
			return err
		}
		st.update(func() { j.busy = false })
	}
}

func (st *stream) help() {
	own := new(ownJobs)
	for j, _ := st.next(own, false); j != nil; j, _ = st.next(own, false) {
		st.parse(j)
	}
}

// next waits for a job to parse or, for the merger, one to merge. Others get nil once the stream is closed.
func (st *stream) next(own *ownJobs, merger bool) (j *job, parsed bool) {
	st.lock.Lock()
	defer st.lock.Unlock()
	for {
		idle := len(own) - 1
		for idle >= 0 && own[idle].busy {
			idle--
		}
		switch {
		case merger && len(st.queue) > 0 && st.queue[0].parsed:
			j, st.queue = st.queue[0], st.queue[1:]
			return j, true
		case st.closed && !merger:
			return nil, false
		case !st.closed && idle >= 0:
			j = &own[idle]
			if j.busy = true; j.parser == nil {
				j.parser = st.newParser()
			}
			return j, false
		}
		st.changed.Wait()
	}
}

// update makes a change that others may be waiting for.
func (st *stream) update(change func()) {
	st.lock.Lock()
	defer st.lock.Unlock()
	change()
	st.changed.Broadcast()
}

func (st *stream) stop() { st.update(func() { st.closed = true }) }

// parse reads the next block into a job and parses it, unless the last has been read.
func (st *stream) parse(j *job) {
	j.parsed, j.err = false, errPanic // which stays if the cutter or the parser does not return
	defer st.update(func() { j.parsed = true })
	found, err := st.read(j)
	if found && err == nil {
		err = j.parser.Parse(j.block)
	}
	j.err = err
}

// read queues a job and gives it the next block, if there is one.
func (st *stream) read(j *job) (found bool, err error) {
	st.reading.Lock()
	defer st.reading.Unlock()
	if st.ended {
		st.stop()
		return false, nil
	}
	st.update(func() { st.queue = append(st.queue, j) })
	left := st.src.Size() - st.offset
	for size := min(blockSize, left); ; size = min(2*size, left) {
		j.buffer = grow.Reuse(j.buffer, int(size))
		data, length := j.buffer, 0
		_, err = io.ReadFull(io.NewSectionReader(st.src, st.offset, size), data)
		if err == nil {
			length, st.ended = st.cut(data, size == left)
		}
		st.ended = st.ended || size == left || err != nil
		if st.ended || length > 0 {
			j.block, j.last = Block{Data: data[:length], Offset: st.offset, Last: int64(length) == left}, st.ended
			st.offset += int64(length)
			return true, err
		}
	}
}
