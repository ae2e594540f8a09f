package parallel

import (
	"sync/atomic"
	"testing"
)

// tally counts how often each part is done, and notices a worker that does two at once.
type tally struct {
	done    []atomic.Int32
	busy    [8]atomic.Bool
	clashed atomic.Bool
}

func (t *tally) Do(worker, part int) {
	if t.busy[worker].Swap(true) {
		t.clashed.Store(true)
	}
	t.done[part].Add(1)
	t.busy[worker].Store(false)
}

func TestPoolDoesEachPartOnce(t *testing.T) {
	var (
		pool     Pool
		schedule Schedule
	)
	for round := range 1000 {
		job := &tally{done: make([]atomic.Int32, round/4%37)}
		pool.Start(round % 9)
		if round%2 == 0 {
			pool.Run(len(job.done), job)
		} else {
			schedule.Run(&pool, len(job.done), job)
		}
		pool.Stop()
		for part := range job.done {
			if count := job.done[part].Load(); count != 1 || job.clashed.Load() {
				t.Fatalf("round %d: part %d was done %d times, clash %v", round, part, count, job.clashed.Load())
			}
		}
	}
}
