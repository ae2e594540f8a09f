package viewer

import (
	"context"
	"sync"
	"time"
)

// worker runs jobs one at a time and in order, on a goroutine that lives while there are any. Adding one never blocks.
type worker struct {
	spawn func(func())

	mu      sync.Mutex
	jobs    []func()
	running bool
}

func (w *worker) do(job func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.jobs = append(w.jobs, job)
	if !w.running {
		w.running = true
		w.spawn(w.drain)
	}
}

// waiting reports whether a job has yet to start.
func (w *worker) waiting() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.jobs) > 0
}

func (w *worker) drain() {
	for job := w.next(); job != nil; job = w.next() {
		job()
	}
}

func (w *worker) next() func() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.jobs) == 0 {
		w.jobs, w.running = nil, false
		return nil
	}
	job := w.jobs[0]
	w.jobs = w.jobs[1:]
	return job
}

// tasks runs the background work that deserves a moment to clean up at the end, such as a load with its converter.
type tasks struct {
	spawn func(func())
	// running is shared by the tasks under way. Unlike a WaitGroup, it lets one start during a wait.
	running sync.RWMutex
}

func (t *tasks) run(task func()) {
	t.running.RLock()
	t.spawn(func() {
		defer t.running.RUnlock()
		task()
	})
}

// wait returns once no task is running, or after a time.
func (t *tasks) wait(limit time.Duration) {
	ctx, idle := context.WithTimeout(context.Background(), limit)
	go func() {
		t.running.Lock()
		defer t.running.Unlock()
		idle()
	}()
	<-ctx.Done()
}

// start runs work in the background in place of that which stop ends, and then posts the event that it returns.
func (v *viewer) start(stop *func(), work func(context.Context) (event func())) {
	if *stop != nil {
		(*stop)()
	}
	ctx, cancel := context.WithCancel(v.ctx)
	*stop = cancel
	if work == nil {
		return
	}
	v.spawn(func() {
		event := work(ctx)
		v.post(func() {
			if ctx.Err() == nil {
				event()
			}
		})
	})
}
