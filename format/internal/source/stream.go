package source

// This file parses a large file on all CPUs, as a pipeline with ordered output. Each worker reads the next
// block of whole records under one lock, parses it with no lock, and merges the result once all
// earlier blocks have merged. So the result and the first error are those of a sequential parse,
// and memory holds one block for each worker.

import (
	"errors"
	"io"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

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

// Parser is one worker's share of a [Source.Stream]. It keeps its buffers from block to block.
type Parser interface {
	// Parse runs beside the other parsers.
	Parse(Block) error
	// Merge adds what Parse found to the result. Blocks merge one at a time, in order.
	Merge() error
}

// Stream parses the input from offset on all CPUs, holding only a block for
// each. It returns where the last block ended, or the earliest block's error.
func (s *Source) Stream(offset int64, cut Cutter, newParser func() Parser) (end int64, err error) {
	st := stream{src: s, cut: cut, offset: offset}
	st.turnChanged.L = &st.merging
	workers := min(int64(runtime.GOMAXPROCS(0)), maxWorkers, (s.Size()-offset)/blockSize+1)
	parallel.Each(int(workers), func(int) {
		w := worker{stream: &st, parser: newParser(), buffer: make([]byte, min(blockSize, s.Size()-offset))}
		for w.step() {
		}
	})
	return st.offset, st.err
}

type stream struct {
	src *Source

	reading sync.Mutex
	cut     Cutter
	offset  int64
	issued  int
	done    bool

	merging     sync.Mutex
	turnChanged sync.Cond
	merged      atomic.Int64
	err         error
}

type worker struct {
	*stream
	parser Parser
	buffer []byte
}

var errPanic = errors.New("a parser panicked")

// step takes one block through, and reports whether there may be more.
func (w *worker) step() (more bool) {
	block, turn, err := w.read()
	if turn < 0 {
		return false
	}
	parsed := errPanic
	defer func() { more = w.merge(block, turn, parsed) }() // even a panic must pass the turn on
	if err == nil {
		err = w.parser.Parse(block)
	}
	parsed = err
	return
}

// read returns the next block and its turn to merge, or a turn of −1 after the last.
func (w *worker) read() (block Block, turn int, err error) {
	w.reading.Lock()
	defer w.reading.Unlock()
	if w.done {
		return block, -1, nil
	}
	left := w.src.Size() - w.offset
	for size := min(blockSize, left); ; size = min(2*size, left) {
		if int64(len(w.buffer)) < size {
			w.buffer = make([]byte, size)
		}
		data, length := w.buffer[:size], 0
		_, err = io.ReadFull(io.NewSectionReader(w.src, w.offset, size), data)
		if err == nil {
			length, w.done = w.cut(data, size == left)
		}
		w.done = w.done || size == left || err != nil
		if w.done || length > 0 {
			block = Block{Data: data[:length], Offset: w.offset, Last: int64(length) == left}
			w.offset += int64(length)
			w.issued++
			return block, w.issued - 1, err
		}
	}
}

func (w *worker) merge(block Block, turn int, parsed error) bool {
	// Waking a thread takes about as long as merging a block, so a short wait is spent awake.
	for start := time.Now(); w.merged.Load() != int64(turn) && time.Since(start) < time.Millisecond/2; {
		runtime.Gosched()
	}
	w.merging.Lock()
	defer w.merging.Unlock()
	for w.merged.Load() != int64(turn) {
		w.turnChanged.Wait()
	}
	defer w.turnChanged.Broadcast()
	defer w.merged.Add(1)
	if w.err != nil {
		return false
	}
	if parsed != nil {
		w.err = parsed
		return false
	}
	w.err = errPanic // which stays if Merge does not return
	w.err = w.parser.Merge()
	if w.err == nil {
		w.err = w.src.Progress(block.Offset+int64(len(block.Data)), w.src.Size())
	}
	return w.err == nil
}
