package pace

import (
	"image"
	"time"
)

// Quality is how much of a picture is given up for speed. The zero value is exact.
type Quality struct {
	Coarseness int // a pixel is 1+coarseness times as wide and high
	Tolerance  int // in levels of 255, as the glyph and sixel encoders take it
}

// Reduce returns the size of a picture at this quality.
func (q Quality) Reduce(size image.Point) image.Point {
	return size.Add(image.Pt(q.Coarseness, q.Coarseness)).Div(1 + q.Coarseness)
}

var (
	glyphLadder = []Quality{{0, 0}, {0, 2}, {0, 4}, {0, 7}, {0, 11}, {0, 16}, {0, 24}, {0, 34}, {1, 24}, {1, 34}, {2, 34}, {3, 34}}
	pixelLadder = []Quality{{0, 0}, {1, 1}, {2, 1}, {3, 2}, {5, 4}, {7, 6}}
)

const (
	// SendBudget is how long a frame in motion should take to reach the screen.
	SendBudget = 70 * time.Millisecond
	// Noticeable is a delay that makes a key feel slow.
	Noticeable = 150 * time.Millisecond
	// DrawBudget is how long it should take to draw, unless the frame rate allows more.
	DrawBudget = 33 * time.Millisecond
	// coarsestForDrawing is the last step of pixelLadder that is worth taking to draw faster.
	// Past it the time goes into geometry.
	coarsestForDrawing = 3
)

// Governor picks the quality of frames in motion from what the last ones cost.
type Governor struct {
	pixels bool
	step   int
	// overruns counts frames in a row that were far too slow even on the last step.
	overruns int
}

// NewGovernor starts at a size that most machines draw in time, and that suits a link on which an exact frame
// takes the given share of its budget. pixels says that the surface is real pixels rather than glyphs.
func NewGovernor(pixels bool, surface image.Point, send float64) Governor {
	const comfortable = 600_000
	g := Governor{pixels: pixels}
	for g.pixels && g.step < coarsestForDrawing {
		if size := g.Quality().Reduce(surface); size.X*size.Y <= comfortable {
			break
		}
		g.step++
		send /= g.growth(g.step)
	}
	g.Observe(1, send)
	return g
}

func (g *Governor) ladder() []Quality {
	if g.pixels {
		return pixelLadder
	}
	return glyphLadder
}

// Hopeless reports that even the lowest quality is far too slow for the link.
func (g *Governor) Hopeless() bool { return g.overruns >= 3 }

// Quality returns the quality for the next frame in motion.
func (g *Governor) Quality() Quality { return g.ladder()[g.step] }

// growth returns how much dearer a frame is on the step before the given one.
func (g *Governor) growth(step int) float64 {
	if !g.pixels {
		return 1.35
	}
	ratio := float64(1+pixelLadder[step].Coarseness) / float64(1+pixelLadder[step-1].Coarseness)
	return ratio * ratio
}

// Observe takes what a frame cost to draw and to send, each as a share of its budget.
func (g *Governor) Observe(draw, send float64) {
	const over, under, farOver = 1.25, 0.85, 4
	if !g.pixels {
		draw = 0
	}
	last := len(g.ladder()) - 1
	if g.step == last && send > farOver {
		g.overruns++
	} else {
		g.overruns = 0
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
