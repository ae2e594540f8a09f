package terminal

import (
	"testing"
	"time"
)

// The link is simulated: a pipe with endless buffers, a bandwidth and a round trip.
func TestLinkIsKeptBusyWithoutABacklog(t *testing.T) {
	const frameSize, period, duration = 8000, time.Second / 60, 10 * time.Second
	for _, c := range []struct {
		bytesPerSecond int
		roundTrip      time.Duration
	}{{12_500, 50 * time.Millisecond}, {125_000, time.Millisecond}, {125_000, 200 * time.Millisecond}, {1e8, 200 * time.Millisecond}} {
		l := link{answering: true, roundTrip: c.roundTrip}
		passage := frameSize * time.Second / time.Duration(c.bytesPerSecond)
		var start, free, nextTick time.Time
		var replies []time.Time
		var worst time.Duration
		frames := 0
		for now := start; now.Sub(start) < duration; now = now.Add(time.Millisecond) {
			for len(replies) > 0 && !now.Before(replies[0]) {
				l.acknowledged(now)
				replies = replies[1:]
			}
			if l.wait(now) > 0 || now.Before(nextTick) {
				continue
			}
			l.send(frameSize, now)
			l.written(frameSize, 0)
			queued := max(free.Sub(now), 0)
			free, nextTick, worst = now.Add(queued+passage), now.Add(period), max(worst, queued)
			replies = append(replies, free.Add(c.roundTrip))
			frames++
		}
		if most := int(duration / max(passage, period)); frames < most*8/10 || worst > c.roundTrip+backlog {
			t.Errorf("%+v: %d of %d frames, which queued for up to %v", c, frames, most, worst)
		}
	}
}

func TestLinkOutlivesALostReply(t *testing.T) {
	var now time.Time
	l := link{answering: true}
	l.send(10_000, now)
	l.written(10_000, 0)
	wait := l.wait(now)
	if wait == 0 || l.wait(now.Add(wait)) != 0 || l.send(10_000, now) {
		t.Errorf("waits %v, then %+v", wait, l)
	}
}

func TestGovernorSettlesWithinBudgetAndRecovers(t *testing.T) {
	for _, g := range []governor{{pixels: true}, {pixels: false}} {
		cost := func(exact float64) float64 {
			for step := 1; step <= g.step; step++ {
				exact /= g.growth(step)
			}
			return exact
		}
		g.observe(0, cost(12))
		settled := g.step
		for range 20 {
			if g.observe(0, cost(12)); g.step != settled || cost(12) > 1.25 {
				t.Fatalf("%+v costs %g after settling on step %d", g, cost(12), settled)
			}
		}
		for range 20 {
			g.observe(0, cost(0.5))
		}
		if g.quality() != (quality{}) {
			t.Errorf("%+v did not recover", g)
		}
	}
}

func TestLinkIsMeasuredByAFirstFrameThatTakesSeconds(t *testing.T) {
	var start time.Time
	l := link{answering: true, roundTrip: 1}
	l.send(500_000, start)
	l.written(500_000, 0)
	arrival := start.Add(4 * time.Second)
	if l.wait(arrival) == 0 {
		t.Error("the reply was given up for lost")
	}
	if l.acknowledged(arrival); l.timeFor(125_000).Round(time.Millisecond) != time.Second {
		t.Errorf("%d bytes a second", l.bytesIn(time.Second))
	}
}

func TestRepliesOverruleWhatWritesSuggested(t *testing.T) {
	var l link
	l.written(100_000, time.Microsecond)
	if l.trustReplies(); l.measured() {
		t.Errorf("%+v", l)
	}
}
