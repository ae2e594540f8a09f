package parallel

import (
	"runtime"
	"sync/atomic"
	"time"
)

// linger is how long a helper waits for more work before it ends. Waking a
// thread takes as long as a small frame, so frames in a row keep theirs awake.
const linger = 200 * time.Microsecond

// Job is work in numbered parts. A worker does one part at a time.
type Job interface{ Do(worker, part int) }

// Pool shares jobs between their caller, which is worker 0, and helper goroutines.
// The caller never waits for a helper to start, and a pool that is used again allocates
// nothing. The zero value is ready.
type Pool struct {
	job     Job
	parts   int
	helpers []*helper
	workers atomic.Int32
	started atomic.Bool
	failure failure
	// unclaimed and unfinished count down a job's parts.
	_          [64]byte
	unclaimed  atomic.Int64
	_          [64]byte
	unfinished atomic.Int64
	_          [64]byte
}

type helper struct {
	running atomic.Bool
	// serve is kept so that starting it allocates nothing.
	serve func()
}

// Start starts helpers, which wait for jobs until Dismiss.
func (p *Pool) Start(workers int) {
	p.workers.Store(int32(workers))
	p.started.Store(true)
	for len(p.helpers) < workers-1 {
		h, worker := new(helper), len(p.helpers)+1
		h.serve = func() { p.serve(h, worker) }
		p.helpers = append(p.helpers, h)
	}
	for _, h := range p.helpers[:max(workers-1, 0)] {
		if h.running.CompareAndSwap(false, true) {
			go h.serve()
		}
	}
}

// Stop lets the helpers end.
func (p *Pool) Stop() { p.started.Store(false) }

func (p *Pool) serve(h *helper, worker int) {
	defer h.running.Store(false)
	for since := time.Now(); worker < int(p.workers.Load()); runtime.Gosched() {
		if p.work(worker) || p.started.Load() {
			since = time.Now()
		} else if time.Since(since) > linger {
			return
		}
	}
}

// Run does all parts of j. A panic in any is raised again here.
func (p *Pool) Run(parts int, j Job) {
	p.job, p.parts = j, parts
	p.unfinished.Store(int64(parts))
	p.unclaimed.Store(int64(parts))
	p.work(0)
	for spins := 0; p.unfinished.Load() > 0; spins++ {
		if spins > 1<<14 {
			runtime.Gosched()
		}
	}
	p.failure.raise()
}

// work does parts until none is left, and reports whether it did any.
func (p *Pool) work(worker int) (worked bool) {
	for {
		left := p.unclaimed.Load()
		if left == 0 {
			return worked
		}
		if p.unclaimed.CompareAndSwap(left, left-1) {
			p.doPart(worker, p.parts-int(left))
			worked = true
		}
	}
}

func (p *Pool) doPart(worker, part int) {
	defer p.unfinished.Add(-1)
	defer p.failure.catch()
	p.job.Do(worker, part)
}
