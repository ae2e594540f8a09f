package parallel

import (
	"fmt"
	"strings"
	"testing"
)

func TestSpansVisitEachItemOnce(t *testing.T) {
	for _, n := range []int{0, 1, 7, 8, 9, 1000} {
		visits := make([]int, n)
		Spans(n, 8, func(from, to int) {
			for i := from; i < to; i++ {
				visits[i]++
			}
		})
		for i, count := range visits {
			if count != 1 {
				t.Fatalf("item %d of %d was visited %d times", i, n, count)
			}
		}
	}
}

func TestPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if got := fmt.Sprint(recover()); !strings.Contains(got, "item five") {
			t.Errorf("recovered %q", got)
		}
	}()
	Each(10, func(i int) {
		if i == 5 {
			panic("item five")
		}
	})
}
