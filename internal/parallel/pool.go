package parallel

import (
	"runtime"
	"sync/atomic"
	"time"
)

// Waking a thread costs about as much CPU time as a small frame. So a pool wakes
// helpers only for work that repays it, and polls only where the wait is known to be short.
const (
	// worthWaking is how long work must take before helpers are woken for it.
	worthWaking = time.Millisecond
	// linger is how long a helper polls for the next job while sessions follow each other closely.
	linger = 150 * time.Microsecond
	// patience is how long the caller otherwise polls for the last part before it sleeps.
	patience = 20 * time.Microsecond
)

// CPUs returns how many goroutines can run at once.
func CPUs() int { return min(runtime.GOMAXPROCS(0), runtime.NumCPU()) }

// Job is work in numbered parts. A worker does one part at a time.
type Job interface{ Do(worker, part int) }

// Pool shares jobs between their caller, which is worker 0, and helper goroutines. A session,
// such as a frame, is Start, any number of Runs, and Stop. The caller never waits for a helper
// to start, helpers end when they find no work, and a pool that is used again allocates nothing.
// The zero value is ready.
type Pool struct {
	job   Job
	parts int
	// inOrder is whether the parts are taken by their numbers, and not from ranges.
	inOrder bool
	ranges  ranges
	helpers []*helper
	workers atomic.Int32
	failure failure
	// finished has a token once a helper has done a job's last part.
	finished chan struct{}

	started, stopped time.Time
	// eager is whether this session is expected to repay waking the helpers.
	eager bool
	// busy is whether it began right after the last one.
	busy atomic.Bool

	// unclaimed counts down a job's parts in its low half. Its high half numbers the job.
	_          [64]byte
	unclaimed  atomic.Uint64
	_          [64]byte
	unfinished atomic.Int64
	_          [64]byte
}

type helper struct {
	running atomic.Bool
	// serve is kept so that starting it allocates nothing.
	serve func()
}

// Start begins a session of at most the given number of workers.
func (p *Pool) Start(workers int) {
	now, first := time.Now(), p.finished == nil
	if first {
		p.finished = make(chan struct{}, 1)
	}
	p.busy.Store(now.Sub(p.stopped) < linger && workers <= CPUs())
	p.eager = first || p.busy.Load() || p.stopped.Sub(p.started) > worthWaking
	p.started = now
	p.workers.Store(int32(max(workers, 1)))
	for len(p.helpers) < workers-1 {
		h, worker := new(helper), len(p.helpers)+1
		h.serve = func() { p.serve(h, worker) }
		p.helpers = append(p.helpers, h)
	}
}

// Stop ends the session.
func (p *Pool) Stop() { p.stopped = time.Now() }

// Run does all parts of j. A panic in any is raised again here.
func (p *Pool) Run(parts int, j Job) { p.run(parts, j, false) }

func (p *Pool) run(parts int, j Job, inOrder bool) {
	if parts == 0 {
		return
	}
	p.job, p.parts, p.inOrder = j, parts, inOrder
	p.ranges.reset(parts, int(p.workers.Load()))
	p.unfinished.Store(int64(parts))
	p.unclaimed.Store(p.unclaimed.Load() + 1<<32 + uint64(parts))
	woken, last := false, false
	for {
		part, ok := p.claim(0)
		if !ok {
			break
		}
		if !woken && (p.eager || time.Since(p.started) > worthWaking) {
			p.wake(int(uint32(p.unclaimed.Load())))
			woken = true
		}
		last = p.do(0, part)
	}
	if !last {
		p.wait()
	}
	p.failure.raise()
}

// wake starts up to n helpers.
func (p *Pool) wake(n int) {
	for _, h := range p.helpers[:min(n, int(p.workers.Load())-1)] {
		if h.running.CompareAndSwap(false, true) {
			go h.serve()
		}
	}
}

// wait returns when a helper has done the last part.
func (p *Pool) wait() {
	limit := patience
	if p.busy.Load() {
		limit = linger
	}
	poll(limit, func() bool { return len(p.finished) > 0 })
	<-p.finished
}

// poll reports whether ready became true within the limit.
func poll(limit time.Duration, ready func() bool) bool {
	for since := time.Now(); time.Since(since) < limit; {
		if ready() {
			return true
		}
	}
	return false
}

func (p *Pool) serve(h *helper, worker int) {
	hasWork := func() bool { return uint32(p.unclaimed.Load()) > 0 && worker < int(p.workers.Load()) }
	for {
		for part, ok := p.claim(worker); ok; part, ok = p.claim(worker) {
			if p.do(worker, part) {
				p.finished <- struct{}{}
			}
		}
		if p.busy.Load() && poll(linger, hasWork) {
			continue
		}
		// A job that began just now saw this helper running, and did not start it.
		h.running.Store(false)
		if !hasWork() || !h.running.CompareAndSwap(false, true) {
			return
		}
	}
}

// claim takes a part, if any is left for this worker.
func (p *Pool) claim(worker int) (part int, ok bool) {
	for {
		state := p.unclaimed.Load()
		if uint32(state) == 0 || worker >= int(p.workers.Load()) {
			return 0, false
		}
		switch {
		case !p.unclaimed.CompareAndSwap(state, state-1):
		case p.inOrder:
			return p.parts - int(uint32(state)), true
		default:
			return p.ranges.take(worker), true
		}
	}
}

// do does one part, and reports whether it was the last to finish.
func (p *Pool) do(worker, part int) (last bool) {
	defer func() { last = p.unfinished.Add(-1) == 0 }()
	defer p.failure.catch()
	p.job.Do(worker, part)
	return false
}
