package main

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"example.com/termrast/terminal"
)

// progressBar is the only progress line, as there is only one standard error.
var progressBar progressLine

var launch = time.Now()

// progressLine shows how far slow work has come, if standard error is a terminal.
type progressLine struct {
	mu    sync.Mutex
	shown string
	ended bool
}

// quietTime is how long the program may work before it says so.
const quietTime = 400 * time.Millisecond

// track returns a function to call with the share of the work that is done.
func (p *progressLine) track(work string) func(fraction float64) {
	const cells = 20
	if !terminal.Interactive(os.Stderr) {
		return func(float64) {}
	}
	return func(fraction float64) {
		if time.Since(launch) > quietTime {
			p.show(fmt.Sprintf("%s [%-*s] %3.0f%%", work, cells, strings.Repeat("#", int(fraction*cells)), 100*fraction))
		}
	}
}

// announce names work that cannot tell how far it has come, unless it is soon done.
func (p *progressLine) announce(work string) (done func() bool) {
	return time.AfterFunc(quietTime, func() {
		if terminal.Interactive(os.Stderr) {
			p.show(work + "...")
		}
	}).Stop
}

func (p *progressLine) show(line string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if line != p.shown && !p.ended {
		p.shown = line
		fmt.Fprint(os.Stderr, "\r", line, "\x1b[K")
	}
}

// end clears the line for good, though the work may still be running.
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
