package demo

import (
	"math/rand/v2"
	"time"

	"example.com/termrast/framebuffer"
	"example.com/termrast/terminal"
)

// Options vary a demo.
type Options struct {
	Seed int64
	// Smooth starts with antialiased lines.
	Smooth bool
}

func (o Options) random() *rand.Rand { return rand.New(rand.NewPCG(uint64(o.Seed), 0)) }

// Demo is a small program on the application loop.
type Demo struct {
	Name, About string
	// Period is how long it takes to repeat itself, or 0 if nothing moves.
	Period time.Duration
	New    func(Options) *terminal.App
}

// cubePeriod is the time that spinningCube takes for a turn.
const cubePeriod = 6 * time.Second

// All returns the demos.
func All() []Demo {
	return []Demo{
		{"lines", "100 random lines; space switches between Bresenham's and Wu's", 0, lines},
		{"triangles", "wire and filled triangles", 0, triangles},
		{"cube", "a spinning cube, as in the README", cubePeriod, cube},
	}
}

// cube starts the README's example at an angle that the seed chooses.
func cube(o Options) *terminal.App {
	app, lead := spinningCube(), time.Duration(o.random().Int64N(int64(cubePeriod)))
	update := app.Update
	app.Update = func(f *terminal.Frame) error {
		f.Time += lead
		defer func() { f.Time -= lead }()
		return update(f)
	}
	return app
}

// Draw replaces dst with what a demo's app shows at a time, without its text.
func Draw(dst *framebuffer.Buffer, app *terminal.App, at time.Duration) {
	screen := terminal.Screen{Width: dst.Width(), Height: dst.Height(), PixelAspect: dst.PixelAspect}
	f := terminal.Frame{Screen: screen, Picture: dst, Time: at}
	_ = app.Update(&f) // no demo fails
	copy(dst.Pix, f.Picture.Pix)
}
