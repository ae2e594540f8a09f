package parallel

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

// sleeper takes a given time for each part, and notes their order.
type sleeper struct {
	times []time.Duration
	order []int
}

func (s *sleeper) Do(_, part int) {
	s.order = append(s.order, part)
	time.Sleep(s.times[part])
}

func TestScheduleTakesTheLongestPartFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // its clock is not the real one
		var (
			pool     Pool
			schedule Schedule
		)
		job := &sleeper{times: []time.Duration{0, time.Millisecond, 0, time.Second}}
		pool.Start(1)
		schedule.Run(&pool, 4, job)
		schedule.Run(&pool, 4, job)
		schedule.Run(&pool, 2, job)
		if want := []int{0, 1, 2, 3, 3, 1, 0, 2, 0, 1}; !slices.Equal(job.order, want) {
			t.Errorf("the order is %v, want %v", job.order, want)
		}
	})
}
