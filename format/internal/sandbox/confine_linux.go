package sandbox

// Landlock (Linux 5.13; Documentation/userspace-api/landlock.rst) lets a thread give up access to all
// files but those under some folders, for itself and the programs that it starts. It judges a
// file by where it lies, so a link does not lead out. One thread is given up for each program.

import (
	"fmt"
	"os"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	fileRights = unix.LANDLOCK_ACCESS_FS_EXECUTE | unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_WRITE_FILE
	readRights = unix.LANDLOCK_ACCESS_FS_EXECUTE | unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_READ_DIR
	// allRights holds those of Landlock's first version, which every later one has.
	allRights = unix.LANDLOCK_ACCESS_FS_MAKE_SYM<<1 - 1
)

// CanConfine reports whether this system can keep a program from files.
func CanConfine() bool {
	_, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	return errno == 0
}

// confined calls start on a thread that may write only under one folder, and read only that and readable.
func confined(writable string, readable []string, start func() error) error {
	attributes := struct{ handled uint64 }{allRights} // the first field of landlock_ruleset_attr, which is all of its first version
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attributes)), unsafe.Sizeof(attributes), 0)
	if errno != 0 {
		return fmt.Errorf("cannot confine it: %w", errno)
	}
	defer unix.Close(int(ruleset))
	allow(ruleset, writable, allRights)
	allow(ruleset, os.DevNull, fileRights)
	for _, path := range readable {
		allow(ruleset, path, readRights)
	}
	started := make(chan error)
	go func() {
		runtime.LockOSThread() // and never unlocked, so that no other goroutine gets the thread
		if err := restrictThread(ruleset); err != nil {
			started <- fmt.Errorf("cannot confine it: %w", err)
			return
		}
		started <- start()
	}()
	return <-started
}

// allow adds a rule for a file or folder. One that cannot be added, such as for a path that does not exist, allows nothing.
func allow(ruleset uintptr, path string, rights uint64) {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return
	}
	defer unix.Close(fd)
	var stat unix.Stat_t
	if unix.Fstat(fd, &stat) != nil || stat.Mode&unix.S_IFMT != unix.S_IFDIR {
		rights &= fileRights
	}
	rule := unix.LandlockPathBeneathAttr{Allowed_access: rights, Parent_fd: int32(fd)}
	_, _, _ = unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, ruleset, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
}

func restrictThread(ruleset uintptr) error {
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0); errno != 0 {
		return errno
	}
	return nil
}

// limitMemory lowers the memory that a running program may take.
func limitMemory(pid int, bytes uint64) {
	var limit unix.Rlimit
	if unix.Prlimit(pid, unix.RLIMIT_DATA, nil, &limit) == nil {
		limit.Cur = min(limit.Cur, bytes)
		_ = unix.Prlimit(pid, unix.RLIMIT_DATA, &limit, nil) // it may have ended
	}
}
