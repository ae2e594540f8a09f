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

// Crew shares jobs between their caller, which is worker 0, and helper goroutines.
// The caller never waits for a helper to start, and a crew that is used again allocates
// nothing. The zero value is ready.
type Crew struct {
	job     Job
	parts   int
	helpers []*helper
	workers atomic.Int32
	onDuty  atomic.Bool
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

// Muster starts helpers, which wait for jobs until Dismiss.
func (c *Crew) Muster(workers int) {
	c.workers.Store(int32(workers))
	c.onDuty.Store(true)
	for len(c.helpers) < workers-1 {
		h, worker := new(helper), len(c.helpers)+1
		h.serve = func() { c.serve(h, worker) }
		c.helpers = append(c.helpers, h)
	}
	for _, h := range c.helpers[:max(workers-1, 0)] {
		if h.running.CompareAndSwap(false, true) {
			go h.serve()
		}
	}
}

// Dismiss lets the helpers end.
func (c *Crew) Dismiss() { c.onDuty.Store(false) }

func (c *Crew) serve(h *helper, worker int) {
	defer h.running.Store(false)
	for since := time.Now(); worker < int(c.workers.Load()); runtime.Gosched() {
		if c.work(worker) || c.onDuty.Load() {
			since = time.Now()
		} else if time.Since(since) > linger {
			return
		}
	}
}

// Run does all parts of j. A panic in any is raised again here.
func (c *Crew) Run(parts int, j Job) {
	c.job, c.parts = j, parts
	c.unfinished.Store(int64(parts))
	c.unclaimed.Store(int64(parts))
	c.work(0)
	for spins := 0; c.unfinished.Load() > 0; spins++ {
		if spins > 1<<14 {
			runtime.Gosched()
		}
	}
	c.failure.raise()
}

// work does parts until none is left, and reports whether it did any.
func (c *Crew) work(worker int) (worked bool) {
	for {
		left := c.unclaimed.Load()
		if left == 0 {
			return worked
		}
		if c.unclaimed.CompareAndSwap(left, left-1) {
			c.doPart(worker, c.parts-int(left))
			worked = true
		}
	}
}

func (c *Crew) doPart(worker, part int) {
	defer c.unfinished.Add(-1)
	defer c.failure.catch()
	c.job.Do(worker, part)
}
