package terminal

import (
	"sync"
	"sync/atomic"
)

// inbox carries work from any goroutine to the loop. The zero value is ready.
type inbox struct {
	urgent atomic.Bool // something waits that is worth abandoning a frame for

	mutex  sync.Mutex
	work   []func()
	wakeUp chan struct{}
}

func (in *inbox) push(urgent bool, work func()) {
	in.mutex.Lock()
	in.work = append(in.work, work)
	if urgent {
		in.urgent.Store(true)
	}
	in.mutex.Unlock()
	select {
	case in.wakeUps() <- struct{}{}:
	default:
	}
}

// wakeUps returns a channel that has a value after each push.
func (in *inbox) wakeUps() chan struct{} {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if in.wakeUp == nil {
		in.wakeUp = make(chan struct{}, 1)
	}
	return in.wakeUp
}

// take returns all waiting work, oldest first.
func (in *inbox) take() []func() {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	work := in.work
	in.work = nil
	in.urgent.Store(false)
	return work
}
