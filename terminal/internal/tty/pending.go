package tty

import (
	"sync"
	"time"
)

// pendingReplies counts the DA1 queries that the terminal has yet to answer.
type pendingReplies struct {
	arrived chan struct{} // has a value after a reply

	mutex    sync.Mutex
	count    int
	deadline time.Time
}

// add notes a question whose reply is worth the given wait.
func (p *pendingReplies) add(wait time.Duration) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	left := time.Until(p.deadline)
	if left < 0 || p.count == 0 {
		p.count, left = 0, 0
	}
	p.count++
	p.deadline = time.Now().Add(max(wait, left))
}

func (p *pendingReplies) done() {
	p.mutex.Lock()
	p.count = max(p.count-1, 0)
	p.mutex.Unlock()
	select {
	case p.arrived <- struct{}{}:
	default:
	}
}

// remaining returns how much longer replies are worth waiting for, or 0 if none are.
func (p *pendingReplies) remaining() time.Duration {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.count == 0 {
		return 0
	}
	return max(time.Until(p.deadline), 0)
}

// await waits until no reply is expected, or until cancel closes.
func (p *pendingReplies) await(cancel <-chan struct{}) {
	for wait := p.remaining(); wait > 0; wait = p.remaining() {
		select {
		case <-p.arrived:
		case <-time.After(wait):
		case <-cancel:
			return
		}
	}
}
