// Package pace decides when the next frame may be sent, and how much quality it gives up to arrive in time.
//
// A [Link] is flow control by acknowledgement, as in TCP: it estimates bandwidth and round-trip time from the terminal's
// replies, and keeps about one round trip of data in flight. A [Governor] is adaptive bit rate over a ladder of qualities.
package pace

import (
	"math"
	"time"

	"example.com/termrast/terminal/internal/input"
)

// Link keeps frames from queueing on the way to the screen. A write returns once some buffer has
// the bytes, and sshd and TCP hold megabytes. So each frame ends in a question, and the reply tells
// that the terminal has read that far. With a silent terminal, the time that writes block must do.
type Link struct {
	flights     []flight // sent, and not yet acknowledged
	answering   bool
	writing     bool
	roundTrip   time.Duration // the shortest seen
	lastArrival time.Time
	// Exponentially weighted sums of the bytes delivered and the time that took.
	bytes, seconds float64
	// Ceiling is the most bytes a second to send when the far end cannot be heard, or 0.
	Ceiling float64
	freeAt  time.Time // when the last frame will have passed at that rate
}

type flight struct {
	size int
	sent time.Time
}

// Forever is a wait that only an event ends.
const Forever time.Duration = math.MaxInt64

const (
	// backlog is how much queueing keeps the terminal busy while the next frame is drawn.
	backlog = 25 * time.Millisecond
	// SampleSize is the least bytes whose passage says more about bandwidth than about jitter.
	SampleSize = 2000
	maxFlights = 16
)

// TimeFor returns how long the link takes for so many bytes, or 0 if that is not known yet.
func (l *Link) TimeFor(size int) time.Duration {
	var seconds float64
	if l.Measured() {
		seconds = float64(size) * l.seconds / l.bytes
	}
	if l.Ceiling > 0 {
		seconds = max(seconds, float64(size)/l.Ceiling)
	}
	return time.Duration(seconds * float64(time.Second))
}

// Restart forgets the frames in flight, for a terminal that has just been taken over.
func (l *Link) Restart(answering bool) { l.flights, l.writing, l.answering = nil, false, answering }

// Confirmed reports whether the terminal's replies have told the bandwidth.
func (l *Link) Confirmed() bool { return l.answering && l.Measured() }

// Measured reports whether anything is known of the bandwidth.
func (l *Link) Measured() bool { return l.bytes > 0 }

// ReplyTimeout returns how long after so many bytes a reply may still come.
func (l *Link) ReplyTimeout(size int) time.Duration {
	const poorRate = 30_000 // bytes a second
	if !l.Measured() {
		return input.ReplyTimeout + time.Duration(size)*time.Second/poorRate
	}
	return input.ReplyTimeout + 4*l.TimeFor(size)
}

// BytesIn returns how many bytes the link takes in the given time.
func (l *Link) BytesIn(d time.Duration) int {
	const sample = 1 << 20
	return int(min(sample*float64(d)/float64(max(l.TimeFor(sample), 1)), 1<<30))
}

func (l *Link) observe(size int, took time.Duration) {
	if size >= SampleSize {
		const decay = 0.7
		l.bytes, l.seconds = l.bytes*decay+float64(size), l.seconds*decay+max(took, 0).Seconds()
	}
}

// ObserveRoundTrip takes the time from a question to its reply.
func (l *Link) ObserveRoundTrip(took time.Duration) {
	if l.roundTrip == 0 || took < l.roundTrip {
		l.roundTrip = took
	}
}

// Send records a frame about to be written, and reports whether to ask for its acknowledgement.
func (l *Link) Send(size int, now time.Time) bool {
	l.writing = true
	if l.Ceiling > 0 {
		l.freeAt = now.Add(l.TimeFor(size))
	}
	if l.answering {
		l.flights = append(l.flights, flight{size, now})
	}
	return l.answering
}

// Written notes that the write of a frame has returned.
func (l *Link) Written(size int, took time.Duration) {
	l.writing = false
	if !l.answering {
		l.observe(size, took)
	}
}

// TrustReplies notes that the terminal answers, and forgets what buffered writes suggested.
func (l *Link) TrustReplies() {
	if !l.answering {
		l.answering, l.bytes, l.seconds = true, 0, 0
	}
}

// Acknowledged notes the reply for the oldest frame in flight.
func (l *Link) Acknowledged(now time.Time) {
	l.TrustReplies()
	if len(l.flights) == 0 {
		return
	}
	f := l.flights[0]
	l.flights = l.flights[1:]
	l.ObserveRoundTrip(now.Sub(f.sent))
	l.observe(f.size, min(now.Sub(f.sent)-l.roundTrip, now.Sub(l.lastArrival)))
	l.lastArrival = now
}

// Wait returns how long the next frame must wait, unless a write ends or a reply comes first.
func (l *Link) Wait(now time.Time) time.Duration {
	if l.writing {
		return Forever
	}
	wait := max(l.freeAt.Sub(now), 0)
	if len(l.flights) == 0 {
		return wait
	}
	queued := 0
	for _, f := range l.flights {
		queued += f.size
	}
	newest := l.flights[len(l.flights)-1]
	// The clock may let one frame follow another, but no more than a round trip can account for.
	if (l.Measured() || queued < SampleSize) && len(l.flights) < maxFlights && l.TimeFor(queued-newest.size) <= l.roundTrip+backlog {
		began := max(l.flights[0].sent.Sub(now), l.lastArrival.Add(-l.roundTrip).Sub(now))
		return max(wait, began+l.TimeFor(queued)-backlog)
	}
	if untilLost := newest.sent.Add(l.ReplyTimeout(queued)).Sub(now); untilLost > 0 {
		return untilLost
	}
	l.flights, l.answering = nil, false
	return wait
}
