//go:build unix

package viewer

import (
	"context"
	"flag"
	"fmt"
	"image/color"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"example.com/termrast/e2e/ptytest"
	"example.com/termrast/scene"
)

var (
	soakTime = flag.Duration("soak", 2*time.Second, "how long TestSoak runs")
	soakSeed = flag.Uint64("soak.seed", 1, "the seed of TestSoak")
)

// soakedViewer browses the working folder, and notes its live heap and goroutines ten times a second.
func soakedViewer() {
	screenshotSide = 160
	log, err := os.Create("memory.log")
	if err != nil {
		panic(err)
	}
	go func() {
		for range time.Tick(100 * time.Millisecond) {
			var memory runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&memory)
			fmt.Fprintln(log, memory.HeapAlloc, runtime.NumGoroutine())
		}
	}()
	if err := Run(context.Background(), []string{"."}, Options{Watch: true}); err != nil {
		panic(err)
	}
}

// soakKeys returns the bytes of every key that does not quit.
func soakKeys() []string {
	keys := []string{
		ptytest.Left, ptytest.Right, ptytest.Up, ptytest.Down, ptytest.ShiftLeft, ptytest.ShiftDown,
		ptytest.Enter, " ", "\x0c", "\x1b[6~", "é",
	}
	for _, key := range boundKeys() {
		if len(key) == 1 && key != "q" && key != "Q" {
			keys = append(keys, key)
		}
	}
	return keys
}

func TestSoak(t *testing.T) {
	t.Parallel()
	f, rng, keys := newFolder(t), rand.New(rand.NewPCG(*soakSeed, 0)), soakKeys()
	torus := obj(scene.Torus(10, 4, 48))
	contents := []string{torus, torus, torus[:len(torus)*2/3], textured, animated("Walk"), fan(1), "v 1 2 3\n", broken, ""}
	names := []string{"a.obj", "b.obj", "c.gltf"}
	f.write("paint.mtl", "newmtl paint\nd 0.5\nmap_Kd paint.png\n")
	f.write("paint.png", plainPNG(color.RGBA{200, 100, 0, 255}))
	for _, name := range names {
		f.write(name, torus)
	}
	s := f.startChild("soak")
	s.waitStatus("triangles")

	columns, rows, events := 80, 24, 0
	// answers fails the test unless the viewer still reacts: only a new frame puts text in this corner.
	answers := func() {
		columns, rows = 100+events%7, 31
		s.Resize(columns, rows)
		s.WaitFor("the viewer to catch up", func(now ptytest.Screen) bool {
			return now.Columns == columns && now.Rows == rows && now.At(columns-2, rows-1).Text != " "
		})
	}
	for end := time.Now().Add(*soakTime); time.Now().Before(end); events++ {
		switch n := rng.IntN(100); {
		case events%500 == 499:
			s.Resize(60, 20)
			answers()
		case n < 3:
			s.Send("r") // or the model would be out of sight for most of the time
		case n < 70:
			s.Send(strings.Repeat(keys[rng.IntN(len(keys))], 1+rng.IntN(3)*rng.IntN(2)))
		case n < 78:
			s.Click(rng.IntN(columns), rng.IntN(rows))
		case n < 86:
			s.Drag(rng.IntN(columns), rng.IntN(rows), rng.IntN(columns), rng.IntN(rows))
		case n < 92:
			s.Wheel(0, 0, rng.IntN(21)-10)
		case n < 95:
			columns, rows = 1+rng.IntN(100), 1+rng.IntN(30)
			s.Resize(columns, rows)
		case n < 98:
			f.write(names[rng.IntN(len(names))], contents[rng.IntN(len(contents))])
		case n < 99:
			_ = os.Remove(f.path(names[rng.IntN(len(names))])) // it may be gone already
		default:
			time.Sleep(2 * settle) // lets reloads and refinement happen
		}
		time.Sleep(time.Duration(rng.IntN(6)) * time.Millisecond)
	}
	log, err := os.ReadFile(f.path("memory.log")) // now, as quitting frees everything
	f.must(err)
	if s.Send("q"); s.Wait() != 0 {
		output := s.Output()
		t.Fatalf("status %d after %d events:\n%s", s.Wait(), events, output[max(len(output)-8000, 0):])
	}
	s.CheckRestored()

	shots, _ := filepath.Glob(f.path("*-[0-9]*.png")) // the pattern is valid
	t.Logf("%d events, %d bytes of output, %d screenshots", events, len(s.Output()), len(shots))
	if *soakTime >= time.Minute { // a short run may end before all has been used once
		checkGrowth(t, string(log))
	}
}

func checkGrowth(t *testing.T, log string) {
	var heap, goroutines []int
	for i, field := range strings.Fields(log) {
		n, _ := strconv.Atoi(field)
		series := [...]*[]int{&heap, &goroutines}[i%2]
		*series = append(*series, n)
	}
	// A leak lifts the floor: the least of the last third, against the least of the middle one.
	for _, c := range []struct {
		name   string
		series []int
		slack  int
	}{{"bytes of heap", heap, 4 << 20}, {"goroutines", goroutines, 12}} {
		third := len(c.series) / 3
		early, late := slices.Min(c.series[third:2*third]), slices.Min(c.series[2*third:])
		t.Logf("%s: %d, then %d, at most %d", c.name, early, late, slices.Max(c.series))
		if late > early+c.slack {
			t.Errorf("%s grew from %d to %d", c.name, early, late)
		}
	}
}
