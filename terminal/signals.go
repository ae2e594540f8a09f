package terminal

import (
	"fmt"
	"os"
	"os/signal"
)

// guard closes the device when a fatal signal comes, however busy the program is, and then lets
// the signal take its course. A program that survives it is told through interrupted.
// release closes the device and ends the watch.
func guard(d *device, interrupted func(error)) (release func()) {
	signals := make(chan os.Signal, 1)
	for _, s := range fatalSignals {
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		if s, received := <-signals; received {
			d.close()
			signal.Stop(signals)
			raise(s)
			interrupted(fmt.Errorf("stopped by a signal: %v", s))
		}
	}()
	return func() {
		d.close()
		signal.Stop(signals)
		close(signals)
		<-done
	}
}
