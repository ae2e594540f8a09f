package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// interruptible runs work, whose context ends on Ctrl-C and the like. The work then has a moment
// to remove its temporary files, and the program dies of the signal, so that a shell's loop stops too.
func interruptible(work func(ctx context.Context) error) error {
	const moment = 200 * time.Millisecond
	signals := make(chan os.Signal, 1)
	for _, sig := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(sig) { // as under nohup
			signal.Notify(signals, sig)
		}
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	var err error
	done := make(chan struct{})
	go func() {
		err = work(ctx)
		close(done)
	}()

	var sig os.Signal
	select {
	case <-done:
		meter.end()
		return err
	case sig = <-signals:
	}
	cancel()
	select {
	case <-done:
	case <-time.After(moment):
	}
	meter.end()
	signal.Reset(sig)
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(sig) == nil {
		time.Sleep(moment)
	}
	return status(128 + sig.(syscall.Signal))
}
