package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"testing"
	"time"
)

func TestOnlyTheFirstCollectionIsDelayed(t *testing.T) {
	pace := func() uint64 {
		sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	t.Setenv("GOGC", "100")
	paceCollections()
	if got := pace(); got != 100 {
		t.Errorf("the pace is %d, though the user has set GOGC", got)
	}

	t.Setenv("GOGC", "")
	runtime.GC() // so that none is under way
	paceCollections()
	if got := pace(); got != 800 {
		t.Errorf("the pace is %d before the first collection", got)
	}
	for deadline := time.Now().Add(time.Minute); pace() > 100; runtime.GC() {
		if time.Now().After(deadline) {
			t.Fatalf("the pace stayed at %d", pace())
		}
	}
}

func TestOnlyLargeHeapsOfNumbersAreCollectedSooner(t *testing.T) {
	for _, c := range []struct {
		live, scanned uint64
		want          int
	}{{8 << 20, 0, 100}, {200 << 20, 1 << 20, 40}, {200 << 20, 100 << 20, 100}} {
		if got := percentFor(c.live, c.scanned); got != c.want {
			t.Errorf("the pace is %d for %+v", got, c)
		}
	}
}
