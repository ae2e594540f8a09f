package parallel

import (
	"slices"
	"sync"
	"sync/atomic"
	"testing"
)

func TestAWorkerTakesItsOwnRangeAndThenTheFarEndsOfOthers(t *testing.T) {
	var r ranges
	r.reset(7, 3)
	var taken []int
	for range 7 {
		taken = append(taken, r.take(1))
	}
	if want := []int{2, 3, 6, 5, 4, 0, 1}; !slices.Equal(taken, want) {
		t.Errorf("it took %v, want %v", taken, want)
	}
}

func TestRangesDealEachNumberOnce(t *testing.T) {
	var r ranges
	for _, count := range []int{1, 3, 1000} {
		const workers = 5
		r.reset(count, workers)
		var (
			calls atomic.Int64
			all   sync.WaitGroup
		)
		taken := make([]atomic.Int32, count)
		for worker := range workers {
			all.Go(func() {
				for calls.Add(1) <= int64(count) {
					taken[r.take(worker)].Add(1)
				}
			})
		}
		all.Wait()
		for i := range taken {
			if times := taken[i].Load(); times != 1 {
				t.Fatalf("of %d numbers, %d was taken %d times", count, i, times)
			}
		}
	}
}
