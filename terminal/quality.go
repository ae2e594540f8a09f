package terminal

import (
	"image"
	"time"
)

// quality is how much of a picture is given up for speed. The zero value is exact.
type quality struct {
	coarseness int // a pixel is 1+coarseness times as wide and high
	tolerance  int // in levels of 255; see [cells.Encoder] and [sixel.Encoder]
}

func (q quality) reduce(size image.Point) image.Point {
	return size.Add(image.Pt(q.coarseness, q.coarseness)).Div(1 + q.coarseness)
}

var (
	glyphLadder = []quality{{0, 0}, {0, 2}, {0, 4}, {0, 7}, {0, 11}, {0, 16}, {0, 24}, {0, 34}, {1, 24}, {1, 34}, {2, 34}, {3, 34}}
	pixelLadder = []quality{{0, 0}, {1, 1}, {2, 1}, {3, 2}, {5, 4}, {7, 6}}
)

const (
	// linkBudget is how long a frame in motion should take to reach the screen.
	linkBudget = 70 * time.Millisecond
	// noticeable is a delay that makes a key feel slow.
	noticeable = 150 * time.Millisecond
	// drawBudget is how long it should take to draw, unless the frame rate allows more.
	drawBudget = 33 * time.Millisecond
	// coarsestForDrawing is the last step of pixelLadder that is worth taking to draw faster.
	// Past it the time goes into geometry.
	coarsestForDrawing = 3
)

// governor picks the quality of frames in motion from what the last ones cost.
type governor struct {
	pixels bool
	step   int
	// hopeless counts frames in a row that were far too slow even on the last step.
	hopeless int
}

// likelyBytes guesses the size of an exact frame.
func (s *Screen) likelyBytes() int {
	if s.Format.Pixels() {
		return s.surface.X * s.surface.Y / 4
	}
	return 6 * s.Columns * s.Rows
}

// newGovernor starts at a size that most machines draw in time, and that suits
// a link on which an exact frame takes the given share of its budget.
func newGovernor(screen Screen, send float64) governor {
	const comfortable = 600_000
	g := governor{pixels: screen.Format.Pixels()}
	for g.pixels && g.step < coarsestForDrawing {
		if size := g.quality().reduce(screen.surface); size.X*size.Y <= comfortable {
			break
		}
		g.step++
		send /= g.growth(g.step)
	}
	g.observe(1, send)
	return g
}

func (g *governor) ladder() []quality {
	if g.pixels {
		return pixelLadder
	}
	return glyphLadder
}

func (g *governor) quality() quality { return g.ladder()[g.step] }

// growth returns how much dearer a frame is on the step before the given one.
func (g *governor) growth(step int) float64 {
	if !g.pixels {
		return 1.35
	}
	ratio := float64(1+pixelLadder[step].coarseness) / float64(1+pixelLadder[step-1].coarseness)
	return ratio * ratio
}

// observe takes what a frame cost to draw and to send, each as a share of its budget.
func (g *governor) observe(draw, send float64) {
	const over, under, farOver = 1.25, 0.85, 4
	if !g.pixels {
		draw = 0
	}
	last := len(g.ladder()) - 1
	if g.step == last && send > farOver {
		g.hopeless++
	} else {
		g.hopeless = 0
	}
	switch {
	case send > over:
		for ; send > over && g.step < last; send /= g.growth(g.step) {
			g.step++
		}
	case draw > over && g.step < coarsestForDrawing:
		g.step++
	case g.step > 0 && send*g.growth(g.step) < under && (g.step > coarsestForDrawing || draw*g.growth(g.step) < under):
		g.step--
	}
}
