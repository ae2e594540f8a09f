package terminal

import (
	"sync"
	"time"
)

// debt counts the DA1 replies that the terminal owes.
type debt struct {
	paid chan struct{} // has a value after a reply

	mutex    sync.Mutex
	count    int
	deadline time.Time
}

// add notes a question whose reply is worth the given wait.
func (d *debt) add(wait time.Duration) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	left := time.Until(d.deadline)
	if left < 0 || d.count == 0 {
		d.count, left = 0, 0
	}
	d.count++
	d.deadline = time.Now().Add(max(wait, left))
}

func (d *debt) pay() {
	d.mutex.Lock()
	d.count = max(d.count-1, 0)
	d.mutex.Unlock()
	select {
	case d.paid <- struct{}{}:
	default:
	}
}

// due returns how much longer replies are worth waiting for, or 0 if none are.
func (d *debt) due() time.Duration {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.count == 0 {
		return 0
	}
	return max(time.Until(d.deadline), 0)
}

// settle waits until nothing is due, or until cancel closes.
func (d *debt) settle(cancel <-chan struct{}) {
	for wait := d.due(); wait > 0; wait = d.due() {
		select {
		case <-d.paid:
		case <-time.After(wait):
		case <-cancel:
			return
		}
	}
}
