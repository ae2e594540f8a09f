package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollections lets the heap reach 32 MB, not 4, before garbage is first collected, which a small
// model then never waits for. It sets the pace anew after each collection.
func paceCollections() {
	if os.Getenv("GOGC") == "" {
		collectAt(800)
	}
}

func collectAt(percent int) {
	debug.SetGCPercent(percent)
	runtime.AddCleanup(new(*byte), func(struct{}) {
		heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
		metrics.Read(heap)
		collectAt(percentFor(heap[0].Value.Uint64(), heap[1].Value.Uint64()))
	}, struct{}{})
}

// percentFor returns how far a heap may grow. A collection costs only the bytes that it scans for pointers, so
// a large heap of plain numbers is collected sooner than usual: reusing its memory is cheaper than new pages.
func percentFor(live, scanned uint64) int {
	if live > 32<<20 && scanned < live/4 {
		return 40
	}
	return 100
}
