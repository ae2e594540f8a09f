// Package sandbox runs another program on a file that may be hostile.
//
// The program runs in an empty temporary folder, with limits on time and memory. Neither it nor
// the folder outlives this process, however that ends: see guard. On Linux, Landlock can
// also keep it from all files but those that it needs.
package sandbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"example.com/termrast/internal/interrupt"
)

// Box is a temporary folder in which programs run.
type Box struct {
	// Dir is an absolute path.
	Dir     string
	guard   *guard
	release func()
}

// New makes a box, which must be closed.
func New(ctx context.Context) (*Box, error) {
	release := interrupt.Delay(ctx)
	temp, err := filepath.Abs(os.TempDir())
	if err != nil || ctx.Err() != nil {
		release()
		return nil, errors.Join(err, ctx.Err())
	}
	dir, err := os.MkdirTemp(temp, "termrast-")
	if err != nil {
		release()
		return nil, fmt.Errorf("cannot make a temporary folder: %w", err)
	}
	b := &Box{Dir: dir, release: release}
	b.guard, err = newGuard(dir)
	if err != nil {
		b.Close()
		return nil, fmt.Errorf("cannot start a guard for the converter: %w", err)
	}
	return b, nil
}

// Close kills what still runs in the box, and removes its folder.
func (b *Box) Close() {
	if b.guard != nil {
		b.guard.close()
	}
	_ = os.RemoveAll(b.Dir) // nothing more can be done
	b.release()
}

// Command is a program to run, and its bounds.
type Command struct {
	Path      string
	Args, Env []string
	// PathVariables names the variables of the environment that list paths for it to read.
	// It runs elsewhere, so it gets them as [PathList] gives them.
	PathVariables []string
	Time          time.Duration
	// Memory is in bytes, and is enforced on Linux.
	Memory uint64
	// Confine allows it to read only the box, the system's libraries and Readable, and to write only
	// in the box. It needs [CanConfine].
	Confine  bool
	Readable []string
}

// Run runs a program, and returns what it printed. When ctx ends, it is killed before Run returns.
func (b *Box) Run(ctx context.Context, c Command) (output string, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, c.Time, fmt.Errorf("it ran past the limit of %v for a file of this size", c.Time))
	defer cancel()
	var log transcript
	command := exec.CommandContext(ctx, c.Path, c.Args...)
	command.Dir, command.Env = b.Dir, append(append(os.Environ(), "TMPDIR="+b.Dir), c.Env...)
	command.Stdout, command.Stderr, command.WaitDelay = &log, &log, time.Second
	readable := append(installation(c.Path), c.Readable...)
	for _, name := range append([]string{"LD_LIBRARY_PATH"}, c.PathVariables...) {
		if paths := PathList(name); len(paths) > 0 {
			command.Env = append(command.Env, name+"="+strings.Join(paths, string(filepath.ListSeparator)))
			readable = append(readable, paths...)
		}
	}
	start := func() error { return b.guard.start(command) }
	if c.Confine {
		err = confined(b.Dir, readable, start)
	} else {
		err = start()
	}
	if err == nil {
		limitMemory(command.Process.Pid, c.Memory)
		err = command.Wait()
	}
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case err != nil && bytes.Contains(log.tail, []byte("bad_alloc")):
		return "", fmt.Errorf("it ran out of memory, with a limit of %d MiB for a file of this size", c.Memory>>20)
	}
	return string(log.head) + string(log.tail), err
}

// Prefixes returns the folders in whose bin a program is installed, before and after links.
func Prefixes(program string) []string {
	prefixes := []string{filepath.Dir(filepath.Dir(program))}
	if resolved, err := filepath.EvalSymlinks(program); err == nil {
		prefixes = append(prefixes, filepath.Dir(filepath.Dir(resolved)))
	}
	return prefixes
}

// installation returns what a program needs in order to start.
func installation(program string) []string {
	paths := []string{program, "/etc/ld.so.cache", "/dev/urandom", "/sys/devices/system/cpu", "/nix/store", "/gnu/store"}
	for _, prefix := range append(Prefixes(program), "/", "/usr", "/usr/local") {
		for _, folder := range []string{"bin", "lib", "lib64", "libexec", "Cellar"} {
			paths = append(paths, filepath.Join(prefix, folder))
		}
	}
	return paths
}

// PathList returns the paths in a variable of the environment, made absolute. An empty entry
// is left out: it is mostly a stray separator, and would open the whole working folder.
func PathList(variable string) (paths []string) {
	for _, path := range filepath.SplitList(os.Getenv(variable)) {
		if strings.HasPrefix(path, "$") { // such as the loader's $ORIGIN
			paths = append(paths, path)
		} else if full, err := filepath.Abs(path); err == nil && path != "" {
			paths = append(paths, full)
		}
	}
	return paths
}

// transcript keeps the start and the end of a program's output.
type transcript struct{ head, tail []byte }

func (t *transcript) Write(p []byte) (int, error) {
	const keep = 256 << 10
	t.tail = append(t.tail, p...)
	if len(t.tail) > 2*keep {
		if t.head == nil {
			t.head = append(bytes.Clone(t.tail[:keep]), '\n')
		}
		t.tail = bytes.Clone(t.tail[len(t.tail)-keep:])
	}
	return len(p), nil
}
