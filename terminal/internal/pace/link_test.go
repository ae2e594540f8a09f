package pace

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
		l := Link{answering: true, roundTrip: c.roundTrip}
		passage := frameSize * time.Second / time.Duration(c.bytesPerSecond)
		var start, free, nextTick time.Time
		var replies []time.Time
		var worst time.Duration
		frames := 0
		for now := start; now.Sub(start) < duration; now = now.Add(time.Millisecond) {
			for len(replies) > 0 && !now.Before(replies[0]) {
				l.Acknowledged(now)
				replies = replies[1:]
			}
			if l.Wait(now) > 0 || now.Before(nextTick) {
				continue
			}
			l.Send(frameSize, now)
			l.Written(frameSize, 0)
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
	l := Link{answering: true}
	l.Send(10_000, now)
	l.Written(10_000, 0)
	wait := l.Wait(now)
	if wait == 0 || l.Wait(now.Add(wait)) != 0 || l.Send(10_000, now) {
		t.Errorf("waits %v, then %+v", wait, l)
	}
}

func TestGovernorSettlesWithinBudgetAndRecovers(t *testing.T) {
	for _, g := range []Governor{{pixels: true}, {pixels: false}} {
		cost := func(exact float64) float64 {
			for step := 1; step <= g.step; step++ {
				exact /= g.growth(step)
			}
			return exact
		}
		g.Observe(0, cost(12))
		settled := g.step
		for range 20 {
			g.Observe(0, cost(12))
			if g.step != settled || cost(12) > 1.25 {
				t.Fatalf("%+v costs %g after settling on step %d", g, cost(12), settled)
			}
		}
		for range 20 {
			g.Observe(0, cost(0.5))
		}
		if g.Quality() != (Quality{}) {
			t.Errorf("%+v did not recover", g)
		}
	}
}

func TestLinkIsMeasuredByAFirstFrameThatTakesSeconds(t *testing.T) {
	var start time.Time
	l := Link{answering: true, roundTrip: 1}
	l.Send(500_000, start)
	l.Written(500_000, 0)
	arrival := start.Add(4 * time.Second)
	if l.Wait(arrival) == 0 {
		t.Error("the reply was given up for lost")
	}
	l.Acknowledged(arrival)
	if l.TimeFor(125_000).Round(time.Millisecond) != time.Second {
		t.Errorf("%d bytes a second", l.BytesIn(time.Second))
	}
}

func TestRepliesOverruleWhatWritesSuggested(t *testing.T) {
	var l Link
	l.Written(100_000, time.Microsecond)
	l.TrustReplies()
	if l.Measured() {
		t.Errorf("%+v", l)
	}
}
