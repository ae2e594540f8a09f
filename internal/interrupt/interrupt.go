// Package interrupt is the one handler for the signals that end a program: SIGINT, SIGTERM, SIGHUP and SIGQUIT.
//
// A signal cancels a context. The work under that context gets a moment to clean up, and the signal is then
// sent again with the handler gone. So the program dies of it, as a shell expects, unless it has a handler of its own.
package interrupt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	// gracePeriod is how long a signal waits for the work to return.
	gracePeriod = 200 * time.Millisecond
	// longestDelay is how long it waits for callers of Delay.
	longestDelay = 10 * time.Second
)

// delaysKey is the context key of the count of unreleased calls to Delay.
type delaysKey struct{}

// Run calls work with a context that a signal cancels, and handles no signal once it has returned.
// If the program survives a signal, the error names it.
func Run(work func(context.Context) error) error { return run(work, func(syscall.Signal) {}) }

// Main is [Run] for the owner of the process. Where a signal cannot end the program, as on Windows,
// it exits with the status that a shell would report.
func Main(work func(context.Context) error) error {
	return run(work, func(s syscall.Signal) { os.Exit(128 + int(s)) })
}

func run(work func(context.Context) error, survived func(syscall.Signal)) (err error) {
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(signals, s)
		}
	}
	var delays atomic.Int32
	ctx, cancel := context.WithCancelCause(context.WithValue(context.Background(), delaysKey{}, &delays))
	defer cancel(nil)

	returned, outcome := make(chan struct{}), make(chan error)
	go func() {
		defer close(outcome)
		s, received := <-signals
		if !received {
			return
		}
		cancel(fmt.Errorf("stopped by a signal: %v", s))
		awaitCleanUp(returned, &delays)
		signal.Stop(signals)
		Raise(s)
		survived(s.(syscall.Signal))
		outcome <- context.Cause(ctx)
	}()
	defer func() {
		close(returned)
		signal.Stop(signals)
		close(signals)
		err = cmp.Or(<-outcome, err)
	}()
	return work(ctx)
}

func awaitCleanUp(returned <-chan struct{}, delays *atomic.Int32) {
	select {
	case <-returned:
	case <-time.After(gracePeriod):
	}
	for start := time.Now(); delays.Load() > 0 && time.Since(start) < longestDelay; {
		time.Sleep(time.Millisecond)
	}
}

// Delay keeps a signal from ending the program until release is called. Call it before making something that must be
// undone, check ctx.Err after it, and undo the thing when ctx ends. It does nothing unless ctx comes from this package.
func Delay(ctx context.Context) (release func()) {
	delays, ok := ctx.Value(delaysKey{}).(*atomic.Int32)
	if !ok {
		return func() {}
	}
	delays.Add(1)
	return sync.OnceFunc(func() { delays.Add(-1) })
}

// Raise sends the program a signal, and gives it time to act. Windows cannot do that, and there it does nothing.
func Raise(s os.Signal) {
	self, err := os.FindProcess(os.Getpid())
	if err == nil && self.Signal(s) == nil {
		time.Sleep(gracePeriod)
	}
}

// PipeClosed reports whether a write failed because the reader has gone, which Unix also tells by SIGPIPE.
func PipeClosed(err error) bool {
	const brokenPipe, noData, notConnected = 109, 232, 233 // Windows's
	errno, _ := errors.AsType[syscall.Errno](err)
	return errno == syscall.EPIPE || runtime.GOOS == "windows" && (errno == brokenPipe || errno == noData || errno == notConnected)
}
