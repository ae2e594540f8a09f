package format

import "golang.org/x/sys/unix"

// limitMemory lowers the memory that a running program may take.
func limitMemory(pid int, bytes uint64) {
	var limit unix.Rlimit
	if unix.Prlimit(pid, unix.RLIMIT_DATA, nil, &limit) == nil {
		limit.Cur = min(limit.Cur, bytes)
		_ = unix.Prlimit(pid, unix.RLIMIT_DATA, &limit, nil) // it may have ended
	}
}
