package terminal

import "time"

// link keeps frames from queueing on the way to the screen. A write returns once some buffer has
// the bytes, and sshd and TCP hold megabytes. So each frame ends in a question, and the reply tells
// that the terminal has read that far. With a silent terminal, the time that writes block must do.
type link struct {
	flights     []flight // sent, and not yet acknowledged
	answering   bool
	writing     bool
	roundTrip   time.Duration // the shortest seen
	lastArrival time.Time
	// Fading sums of the bytes delivered and the time that took.
	bytes, seconds float64
	// ceiling is the most bytes a second to send when the far end cannot be heard, or 0.
	ceiling float64
	restAt  time.Time // when the last frame will have passed at that rate
}

type flight struct {
	size int
	sent time.Time
}

const (
	// backlog is how much queueing keeps the terminal busy while the next frame is drawn.
	backlog = 25 * time.Millisecond
	// tellingSize is the least bytes whose passage says more about bandwidth than about jitter.
	tellingSize = 2000
	maxFlights  = 16
)

// timeFor returns how long the link takes for so many bytes, or 0 if that is not known yet.
func (l *link) timeFor(size int) time.Duration {
	var seconds float64
	if l.measured() {
		seconds = float64(size) * l.seconds / l.bytes
	}
	if l.ceiling > 0 {
		seconds = max(seconds, float64(size)/l.ceiling)
	}
	return time.Duration(seconds * float64(time.Second))
}

func (l *link) measured() bool { return l.bytes > 0 }

// patienceFor returns how long after so many bytes a reply may still come.
func (l *link) patienceFor(size int) time.Duration {
	const poorRate = 30_000 // bytes a second
	if !l.measured() {
		return patience + time.Duration(size)*time.Second/poorRate
	}
	return patience + 4*l.timeFor(size)
}

// bytesIn returns how many bytes the link takes in the given time.
func (l *link) bytesIn(d time.Duration) int {
	const sample = 1 << 20
	return int(min(sample*float64(d)/float64(max(l.timeFor(sample), 1)), 1<<30))
}

func (l *link) observe(size int, took time.Duration) {
	if size >= tellingSize {
		const fade = 0.7
		l.bytes, l.seconds = l.bytes*fade+float64(size), l.seconds*fade+max(took, 0).Seconds()
	}
}

func (l *link) observeRoundTrip(took time.Duration) {
	if l.roundTrip == 0 || took < l.roundTrip {
		l.roundTrip = took
	}
}

// send records a frame about to be written, and reports whether to ask for its acknowledgement.
func (l *link) send(size int, now time.Time) bool {
	l.writing = true
	if l.ceiling > 0 {
		l.restAt = now.Add(l.timeFor(size))
	}
	if l.answering {
		l.flights = append(l.flights, flight{size, now})
	}
	return l.answering
}

func (l *link) written(size int, took time.Duration) {
	l.writing = false
	if !l.answering {
		l.observe(size, took)
	}
}

// trustReplies notes that the terminal answers, and forgets what buffered writes suggested.
func (l *link) trustReplies() {
	if !l.answering {
		l.answering, l.bytes, l.seconds = true, 0, 0
	}
}

func (l *link) acknowledged(now time.Time) {
	l.trustReplies()
	if len(l.flights) == 0 {
		return
	}
	f := l.flights[0]
	l.flights = l.flights[1:]
	l.observeRoundTrip(now.Sub(f.sent))
	l.observe(f.size, min(now.Sub(f.sent)-l.roundTrip, now.Sub(l.lastArrival)))
	l.lastArrival = now
}

// wait returns how long the next frame must wait, unless a write ends or a reply comes first.
func (l *link) wait(now time.Time) time.Duration {
	if l.writing {
		return forever
	}
	wait := max(l.restAt.Sub(now), 0)
	if len(l.flights) == 0 {
		return wait
	}
	queued := 0
	for _, f := range l.flights {
		queued += f.size
	}
	newest := l.flights[len(l.flights)-1]
	// The clock may let one frame follow another, but no more than a round trip can account for.
	if (l.measured() || queued < tellingSize) && len(l.flights) < maxFlights && l.timeFor(queued-newest.size) <= l.roundTrip+backlog {
		began := max(l.flights[0].sent.Sub(now), l.lastArrival.Add(-l.roundTrip).Sub(now))
		return max(wait, began+l.timeFor(queued)-backlog)
	}
	if untilLost := newest.sent.Add(l.patienceFor(queued)).Sub(now); untilLost > 0 {
		return untilLost
	}
	l.flights, l.answering = nil, false
	return wait
}
