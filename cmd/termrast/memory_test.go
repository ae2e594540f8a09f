package main

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

func TestCollectionReturnsToItsUsualPace(t *testing.T) {
	pace := func() uint64 {
		sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	t.Setenv("GOGC", "")
	usual := pace()
	delayFirstCollection()
	for deadline := time.Now().Add(time.Minute); pace() != usual; runtime.GC() {
		if time.Now().After(deadline) {
			t.Fatalf("the pace stayed at %d", pace())
		}
	}
}
