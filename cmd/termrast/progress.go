package main

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"example.com/termrast/terminal"
)

// meter is the one progress line of standard error.
var meter progressLine

// progressLine shows how far slow work has come, if standard error is a terminal.
type progressLine struct {
	mu      sync.Mutex
	started time.Time
	shown   string
	ended   bool
}

// track returns a function to call with the share of the work that is done.
func (p *progressLine) track(work string) func(fraction float64) {
	const patience, cells = 400 * time.Millisecond, 20
	if !terminal.Interactive(os.Stderr) {
		return func(float64) {}
	}
	return func(fraction float64) {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.started.IsZero() {
			p.started = time.Now()
		}
		line := fmt.Sprintf("%-8s [%-*s] %3.0f%%", work, cells, strings.Repeat("#", int(fraction*cells)), 100*fraction)
		if line != p.shown && !p.ended && time.Since(p.started) > patience {
			p.shown = line
			fmt.Fprint(os.Stderr, "\r", line)
		}
	}
}

// end is clear for good, though the work may still be running.
func (p *progressLine) end() {
	p.mu.Lock()
	p.ended = true
	p.mu.Unlock()
	p.clear()
}

// clear takes the line away, so that something else can be printed.
func (p *progressLine) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.shown != "" {
		p.shown = ""
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
}
