package terminal_test

import (
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/termrast/e2e/ptytest"
)

var via = flag.String("via", "", "a command to run the viewer through, such as `ssh -t localhost`")

// BenchmarkHeldKey holds an arrow key for five seconds in the real viewer, at 200×50 over 1 Mbit/s.
// After the release, ms-to-stop is the time until the model has its last pose, and ms-to-exact until all has arrived.
func BenchmarkHeldKey(b *testing.B) {
	command := append(strings.Fields(*via), "env", "COLORTERM=truecolor", ptytest.Termrast(b), writeCoil(b))
	for name, profile := range map[string]*ptytest.Profile{"answering": ptytest.Text, "silent": ptytest.Silent} {
		b.Run(name, func(b *testing.B) {
			options := ptytest.Options{Columns: 200, Rows: 50, BytesPerSecond: 125_000, Profile: profile}
			p := ptytest.Start(b, options, command[0], command[1:]...)
			p.WaitFor("the model", func(s ptytest.Screen) bool { return s.Painted() > 1000 })
			p.WaitQuiet(time.Second)
			var stop, exact time.Duration
			frames := 0
			for b.Loop() {
				before := len(p.Output())
				for release := time.Now().Add(5 * time.Second); time.Now().Before(release); time.Sleep(time.Second / 30) {
					p.Send(ptytest.Right)
				}
				frames += strings.Count(p.Output()[before:], "\x1b[?2026l")
				toStop, toExact := watchSettle(p)
				stop, exact = max(stop, toStop), max(exact, toExact)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(frames)/5/float64(b.N), "frames/s")
			b.ReportMetric(float64(stop.Milliseconds()), "ms-to-stop")
			b.ReportMetric(float64(exact.Milliseconds()), "ms-to-exact")
		})
	}
}

// watchSettle returns how long the outline kept moving, and how long anything changed.
func watchSettle(p *ptytest.Terminal) (stop, exact time.Duration) {
	start := time.Now()
	screens, times := []ptytest.Screen{p.Screen()}, []time.Duration{0}
	for ; time.Since(start) < exact+1500*time.Millisecond; time.Sleep(10 * time.Millisecond) {
		if screen := p.Screen(); !screen.Equal(screens[len(screens)-1]) {
			exact = time.Since(start)
			screens, times = append(screens, screen), append(times, exact)
		}
	}
	for i, screen := range screens[:len(screens)-1] {
		if strays(screen, screens[len(screens)-1]) > 0 {
			stop = times[i+1]
		}
	}
	return stop, exact
}

// strays counts the cells on the wrong side of the final outline. Those next to it are left out, as sharpening moves them.
func strays(screen, final ptytest.Screen) (count int) {
	blank := ptytest.Cell{Text: " "}
	for y := 1; y < final.Rows-2; y++ {
		for x := 1; x < final.Columns-1; x++ {
			stray := true
			for i := range 9 {
				stray = stray && (final.At(x+i%3-1, y+i/3-1) == blank) != (screen.At(x, y) == blank)
			}
			if stray {
				count++
			}
		}
	}
	return count
}

// writeCoil writes a thick, many-coloured coil, whose outline changes with any turn.
func writeCoil(b *testing.B) string {
	const along, around = 300, 32
	var obj strings.Builder
	for i := range along {
		for j := range around {
			u, v := 5*math.Pi*float64(i)/along, 2*math.Pi*float64(j)/around
			radius := 1 + 0.45*math.Cos(v)
			fmt.Fprintln(&obj, "v", u/5+0.45*math.Sin(v), radius*math.Sin(u), radius*math.Cos(u),
				0.5+0.4*math.Sin(u), 0.5+0.4*math.Cos(v), 0.5+0.4*math.Cos(2*u))
			if i > 0 {
				a, next := i*around+j+1, i*around+(j+1)%around+1
				fmt.Fprintln(&obj, "f", a, next, next-around, a-around)
			}
		}
	}
	path := filepath.Join(b.TempDir(), "coil.obj")
	if err := os.WriteFile(path, []byte(obj.String()), 0o644); err != nil {
		b.Fatal(err)
	}
	return path
}
