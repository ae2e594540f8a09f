package parallel

import (
	"cmp"
	"slices"
	"time"
)

// Schedule runs a recurring job of few parts, longest processing time first (LPT), by the times of its last run.
// The workers then end at about the same time. The zero value is ready.
type Schedule struct {
	job   Job
	turns []turn
}

type turn struct {
	part int
	took time.Duration
}

// Run is [Pool.Run] in the schedule's order.
func (s *Schedule) Run(p *Pool, parts int, j Job) {
	if len(s.turns) != parts {
		s.turns = s.turns[:0]
		for part := range parts {
			s.turns = append(s.turns, turn{part: part})
		}
	}
	// Short parts keep their order, and so mostly their workers, whose caches hold their memory.
	const short = 2 * time.Microsecond
	slices.SortStableFunc(s.turns, func(a, b turn) int { return cmp.Compare(b.took/short, a.took/short) })
	s.job = j
	p.run(parts, (*turnJob)(s), true)
}

type turnJob Schedule

func (j *turnJob) Do(worker, i int) {
	start := time.Now()
	j.job.Do(worker, j.turns[i].part)
	j.turns[i].took = time.Since(start)
}
