package input

import (
	"runtime"
	"sync"

	"golang.org/x/sys/unix"
)

var reserving sync.Once

// reserveHeap asks for transparent huge pages on the heap that the first large file will
// fill, as page faults otherwise take a sixth of opening it. Most distributions give them only
// on request, and Go does not ask. The advice stays with the addresses once they are free.
func reserveHeap(fileSize int64) {
	reserving.Do(func() {
		_ = unix.Madvise(make([]byte, min(2*fileSize, 1<<29)), unix.MADV_HUGEPAGE) // it is only advice
		runtime.GC()
	})
}
