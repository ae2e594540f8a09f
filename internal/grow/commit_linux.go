package grow

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// commit is only advice, which a kernel before 5.14 refuses. It locks the address space, so it goes in steps.
func commit(start unsafe.Pointer, size uintptr) {
	const step = 1 << 20
	page := uintptr(os.Getpagesize())
	for at, end := uintptr(start)&^(page-1), uintptr(start)+size; at < end; at += step {
		_, _, _ = unix.Syscall(unix.SYS_MADVISE, at, min(end-at, step), unix.MADV_POPULATE_WRITE)
	}
}
