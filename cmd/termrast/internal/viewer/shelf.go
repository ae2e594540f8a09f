package viewer

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"example.com/termrast/cmd/termrast/internal/stage"
	"example.com/termrast/format"
)

// reader is [stage.Read] or a stand-in for it.
type reader func(ctx context.Context, path string, progress func(float64)) (*format.File, error)

// load is one reading of one file.
type load struct {
	index   int
	started time.Time
	cancel  func()
	percent atomic.Int32
	// awaited is set once the user is at this file. A load ahead ends quietly.
	awaited atomic.Bool
	// before is the file as the load found it, or nil.
	before fs.FileInfo

	// done is closed once the fields below are set.
	done  chan struct{}
	stage *stage.Stage
	// contents counts what is drawn, for people.
	contents string
	err      error
}

func (l *load) ended() bool {
	select {
	case <-l.done:
		return true
	default:
		return false
	}
}

// shelf loads files in the background and keeps the few that may be wanted next.
type shelf struct {
	paths    []string
	read     reader
	settings stage.Settings
	spawn    func(func())
	ended    func(*load)

	loads   map[int]*load
	running *sync.WaitGroup
}

func newShelf(paths []string, read reader, settings stage.Settings, spawn func(func()), ended func(*load)) shelf {
	return shelf{paths, read, settings, spawn, ended, map[int]*load{}, new(sync.WaitGroup)}
}

// get returns a load of the file as it is now, and starts one if need be.
func (s *shelf) get(index int) *load {
	if l := s.loads[index]; l != nil && s.fresh(l) {
		return l
	}
	s.drop(index)
	ctx, cancel := context.WithCancel(context.Background())
	path, l := s.paths[index], &load{index: index, started: time.Now(), cancel: cancel, done: make(chan struct{})}
	l.before, _ = os.Stat(path)
	s.loads[index] = l
	s.running.Add(1)
	s.spawn(func() {
		defer s.running.Done()
		file, err := s.read(ctx, path, func(fraction float64) { l.percent.Store(int32(100 * fraction)) })
		if l.err = cmp.Or(err, ctx.Err()); l.err == nil {
			l.stage, l.err = stage.FromFile(stage.Name(path), file, s.settings)
		}
		if l.err == nil {
			l.stage.Impatient, l.contents = true, contents(l.stage.Model.Pose)
		}
		close(l.done)
		s.ended(l)
	})
	return l
}

// stream reports whether the file can be read only once.
func (s *shelf) stream(l *load) bool {
	return s.paths[l.index] == stage.Stdin || l.before != nil && !l.before.Mode().IsRegular()
}

// fresh reports whether reading the file again would give the same.
func (s *shelf) fresh(l *load) bool {
	if s.stream(l) {
		return true
	}
	now, err := os.Stat(s.paths[l.index])
	if err != nil || l.before == nil || !os.SameFile(now, l.before) || now.Size() != l.before.Size() || !now.ModTime().Equal(l.before.ModTime()) {
		return false
	}
	return !l.ended() || l.err == nil && !l.outdated()
}

// outdated reports whether a companion of a loaded file, such as a texture, was written since the load began.
func (l *load) outdated() bool {
	paths := l.stage.File.Paths
	return slices.ContainsFunc(paths[min(1, len(paths)):], func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && info.ModTime().After(l.started) && !info.ModTime().After(time.Now())
	})
}

func (s *shelf) drop(index int) {
	if l := s.loads[index]; l != nil && !s.stream(l) {
		l.cancel()
		delete(s.loads, index)
	}
}

// keepOnly lets go of all other files.
func (s *shelf) keepOnly(indices ...int) {
	for index := range s.loads {
		if !slices.Contains(indices, index) {
			s.drop(index)
		}
	}
}

// close cancels all loads. It gives them a moment to stop a converter and remove
// its files, but no more, as nothing can end a read from a silent pipe.
func (s *shelf) close() {
	for _, l := range s.loads {
		l.cancel()
	}
	idle := make(chan struct{})
	go func() {
		s.running.Wait()
		close(idle)
	}()
	select {
	case <-idle:
	case <-time.After(150 * time.Millisecond):
	}
}
