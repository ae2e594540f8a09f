package viewer

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"example.com/termrast/cmd/termrast/internal/input"
	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/format"
	"example.com/termrast/scene"
)

// load is one reading of one file.
type load struct {
	path    string
	started time.Time
	cancel  func()
	percent atomic.Int32
	// awaited is set once the user is at this file. A load ahead ends quietly.
	awaited atomic.Bool
	// before is the file as the load found it.
	before fileStates

	// previewed is closed once preview is set, if ever. That holds the model without its textures, and has isPreview set.
	previewed chan struct{}
	preview   atomic.Pointer[load]
	isPreview bool

	// done is closed once the fields below are set.
	done chan struct{}
	vp   *viewport.Viewport
	err  error
	// sources holds the file and its companions, such as textures, as they were read or looked for.
	sources fileStates
}

func (l *load) ended() bool {
	select {
	case <-l.done:
		return true
	default:
		return false
	}
}

// stream reports whether the file can be read only once.
func (l *load) stream() bool {
	info := l.before[input.OnDisk(l.path)]
	return l.path == input.Stdin || info != nil && !info.Mode().IsRegular() && !info.IsDir()
}

// fresh reports whether reading the file again would give the same.
func (l *load) fresh() bool {
	switch {
	case l.stream():
		return true
	case l.ended():
		return l.err == nil && l.sources.equal(l.sources.again())
	}
	return l.before.equal(l.before.again())
}

// modelCache loads files in the background and keeps the few that may be wanted next.
type modelCache struct {
	tasks    *tasks
	post     func(func())
	read     Reader
	members  func(context.Context) []string
	settings viewport.Settings
	loads    map[string]*load
}

// get returns a load of the file as it is now, and starts one if need be.
func (c *modelCache) get(ctx context.Context, path string, awaited bool) *load {
	if l := c.loads[path]; l != nil && l.fresh() {
		l.awaited.CompareAndSwap(false, awaited)
		return l
	}
	c.drop(path)
	ctx, cancel := context.WithCancel(ctx)
	l := &load{path: path, started: time.Now(), cancel: cancel, before: statFiles(input.OnDisk(path))}
	l.previewed, l.done = make(chan struct{}), make(chan struct{})
	l.awaited.Store(awaited) // before it starts, or a quick preview would be dropped
	c.loads[path] = l
	c.tasks.run(func() {
		c.run(ctx, l)
		close(l.done)
		if l.awaited.Load() {
			c.post(func() {})
		}
	})
	return l
}

func (c *modelCache) run(ctx context.Context, l *load) {
	file, err := c.read(ctx, l.path, format.Options{
		Progress: func(fraction float64) { l.percent.Store(int32(100 * fraction)) },
		Preview:  func(s *scene.Scene) { c.preview(l, s) },
	})
	defer l.preview.Store(nil)
	var companions []string
	if failed, ok := errors.AsType[*format.Error](err); ok {
		companions = failed.Paths
	} else if err == nil {
		companions = file.Paths
	}
	if c.members != nil {
		companions = slices.Concat(companions, c.members(ctx))
	}
	l.sources = l.before.withCompanions(companions, l.started)
	l.err = cmp.Or(err, ctx.Err())
	if l.err == nil {
		l.vp, l.err = viewport.New(input.Name(l.path), file, c.settings)
	}
	if l.err == nil {
		l.vp.CallerInspects = true
	}
}

// preview offers the user, who is waiting for a load, its model without the textures.
func (c *modelCache) preview(l *load, s *scene.Scene) {
	if !l.awaited.Load() {
		return
	}
	vp, err := viewport.New(input.Name(l.path), &format.File{Scene: s}, c.settings)
	if err != nil { // the load will fail in the same way
		return
	}
	vp.CallerInspects = true
	l.preview.Store(&load{path: l.path, vp: vp, isPreview: true})
	close(l.previewed)
	c.post(func() {})
}

func (c *modelCache) drop(path string) {
	if l := c.loads[path]; l != nil && !l.stream() {
		l.cancel()
		delete(c.loads, path)
	}
}

// keepOnly lets go of all other files.
func (c *modelCache) keepOnly(paths ...string) {
	for path := range c.loads {
		if !slices.Contains(paths, path) {
			c.drop(path)
		}
	}
}
