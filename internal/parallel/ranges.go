package parallel

import "sync/atomic"

// ranges deals out the numbers below a count. Each worker has a range of its own, and when that is empty it steals from
// the far end of another's. Workers on neighbouring tiles would prefetch each other's pixels. This keeps them apart, and gives
// each much the same part of every frame, which is then in its cache. A range is taken from the middle outwards, since
// a picture's slowest tiles are usually there and should not come last.
type ranges struct{ of []workRange }

type workRange struct {
	// next is for the owner, which alone uses it, and moves by step. beyond is one step past the next for the others.
	next, step   int
	beyond, left atomic.Int64
	_            [64]byte
}

// reset makes the numbers below count available to that many workers.
func (r *ranges) reset(count, workers int) {
	if cap(r.of) < workers {
		r.of = make([]workRange, workers)
	}
	r.of = r.of[:workers]
	for i := range r.of {
		own, first, end := &r.of[i], count*i/workers, count*(i+1)/workers
		own.next, own.step = first, 1
		if i < workers/2 {
			own.next, own.step = end-1, -1
		}
		own.beyond.Store(int64(own.next + own.step*(end-first)))
		own.left.Store(int64(end - first))
	}
}

// take returns a number that has not been taken. It may be called count times in all.
func (r *ranges) take(worker int) int {
	if own := &r.of[worker]; own.left.Add(-1) >= 0 {
		own.next += own.step
		return own.next - own.step
	}
	for i := 1; i < len(r.of); i++ {
		if other := &r.of[(worker+i)%len(r.of)]; other.left.Add(-1) >= 0 {
			return int(other.beyond.Add(int64(-other.step)))
		}
	}
	panic("parallel: more numbers were taken than there are")
}
