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
	delayFirstCollection()
	if got := pace(); got != 100 {
		t.Errorf("the pace is %d, though the user has set GOGC", got)
	}

	t.Setenv("GOGC", "")
	runtime.GC() // so that none is under way
	delayFirstCollection()
	if got := pace(); got != 800 {
		t.Errorf("the pace is %d before the first collection", got)
	}
	for deadline := time.Now().Add(time.Minute); pace() != 100; runtime.GC() {
		if time.Now().After(deadline) {
			t.Fatalf("the pace stayed at %d", pace())
		}
	}
}
