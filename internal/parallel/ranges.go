package parallel

import "sync/atomic"

// ranges deals out the numbers below a count. Each worker has a range of its own, which it takes from the front.
// When that is empty it steals from the back of another's. Workers on neighbouring tiles would prefetch each other's
// pixels. This keeps them far apart, and gives each much the same part of every frame, which is then in its cache.
type ranges struct{ of []workRange }

type workRange struct {
	// front is the next number for the owner, which alone uses it. end is one past the next for the others.
	front     int
	end, left atomic.Int64
	_         [64]byte
}

// reset makes the numbers below count available to that many workers.
func (r *ranges) reset(count, workers int) {
	if cap(r.of) < workers {
		r.of = make([]workRange, workers)
	}
	r.of = r.of[:workers]
	for i := range r.of {
		own, front, end := &r.of[i], count*i/workers, count*(i+1)/workers
		own.front = front
		own.end.Store(int64(end))
		own.left.Store(int64(end - front))
	}
}

// take returns a number that has not been taken. It may be called count times in all.
func (r *ranges) take(worker int) int {
	if own := &r.of[worker]; own.left.Add(-1) >= 0 {
		own.front++
		return own.front - 1
	}
	for i := 1; i < len(r.of); i++ {
		if other := &r.of[(worker+i)%len(r.of)]; other.left.Add(-1) >= 0 {
			return int(other.end.Add(-1))
		}
	}
	panic("parallel: more numbers were taken than there are")
}
