package viewer

import (
	"encoding/base64"
	"encoding/binary"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/termrast/cmd/termrast/internal/export"
	"example.com/termrast/framebuffer"
	"example.com/termrast/scene"
)

var (
	soakTime = flag.Duration("soak", 2*time.Second, "how long TestSoak runs")
	soakSeed = flag.Uint64("soak.seed", 1, "the seed of TestSoak")
)

// soakKeys returns the bytes of every key that does not quit.
func soakKeys() []string {
	keys := strings.Split("\x1b[A|\x1b[B|\x1b[C|\x1b[D|\x1b[1;2B|\x1b[1;2D|\x1b[3~|\x1b[6~|\r|\r|\t|\x7f| |\x0c|é", "|")
	for _, key := range boundKeys() {
		if len(key) == 1 && key != "q" && key != "Q" {
			keys = append(keys, key)
		}
	}
	return keys
}

// soakModels returns the contents of files: large, cut short, in parts, textured, animated, tiny, broken and empty.
func soakModels() []string {
	var torus strings.Builder
	mesh := scene.Torus(10, 4, 48)
	for _, p := range mesh.Positions {
		fmt.Fprintln(&torus, "v", p.X, p.Y, p.Z)
	}
	for i := 0; i < len(mesh.Indices); i += 3 {
		if i%600 == 0 {
			fmt.Fprintln(&torus, "o", "ring", i/600)
		}
		fmt.Fprintln(&torus, "f", mesh.Indices[i]+1, mesh.Indices[i+1]+1, mesh.Indices[i+2]+1)
	}
	data, _ := binary.Append(nil, binary.LittleEndian, []float32{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 2, 0, 0, 0, 1, 0, 0})
	animated := `{"asset":{"version":"2.0"},"scenes":[{"nodes":[0,1]}],"nodes":[{"mesh":0},{"camera":0,"translation":[0,0,3]}],
"cameras":[{"type":"perspective","perspective":{"yfov":1,"znear":0.1}}],"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],
"animations":[{"samplers":[{"input":1,"output":2}],"channels":[{"sampler":0,"target":{"node":0,"path":"translation"}}]}],
"buffers":[{"byteLength":68,"uri":"data:application/octet-stream;base64,` + base64.StdEncoding.EncodeToString(data) + `"}],
"bufferViews":[{"buffer":0,"byteLength":68}],"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"},
{"bufferView":0,"byteOffset":36,"componentType":5126,"count":2,"type":"SCALAR"},
{"bufferView":0,"byteOffset":44,"componentType":5126,"count":2,"type":"VEC3"}]}`
	const corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
	whole := torus.String()
	return []string{
		whole, whole, whole[:len(whole)*2/3], "mtllib paint.mtl\nusemtl paint\n" + corners + "vt 0 0\nf 1/1 2/1 3/1\n",
		animated, corners + "f 1 2 3\n", "v 1 2 3\n", corners + "f 1 2 9\n", "",
	}
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

// TestSoak gives the viewer random input while its files change. It must keep answering, and must not grow.
func TestSoak(t *testing.T) {
	t.Chdir(t.TempDir())
	rng, keys, models := rand.New(rand.NewPCG(*soakSeed, 0)), soakKeys(), soakModels()
	names := []string{"a.obj", "b.obj", "c.gltf"}
	writeFile(t, "paint.mtl", "newmtl paint\nd 0.5\nmap_Kd paint.png\n")
	writeFile(t, "paint.png", string(export.PNG(framebuffer.New(1, 1))))
	for _, name := range names {
		writeFile(t, name, models[0])
	}
	s := newSession(t, Options{Files: names, Read: readFile, Watch: true})
	s.viewer.shots.side = 160
	s.start().waitText("triangles")

	columns, rows := 80, 24
	mouse := func(button int, final rune) string {
		return fmt.Sprintf("\x1b[<%d;%d;%d%c", button, 1+rng.IntN(columns), 1+rng.IntN(rows), final)
	}
	var heap, goroutines []int
	for events, end := 1, time.Now().Add(*soakTime); time.Now().Before(end) || len(heap) == 0; events++ {
		switch n := rng.IntN(100); {
		case events%200 == 0:
			columns, rows = 100, 31+events/200%7
			s.tty.resize(columns, rows)
			s.waitFor("the viewer to catch up", func(now shot) bool { return strings.Count(now.text, "\n") == rows-1 })
			var memory runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&memory)
			heap, goroutines = append(heap, int(memory.HeapAlloc)), append(goroutines, runtime.NumGoroutine())
		case n < 3:
			s.press("r") // or the model would be out of sight for most of the time
		case n < 70:
			s.press(strings.Repeat(keys[rng.IntN(len(keys))], 1+rng.IntN(3)*rng.IntN(2)))
		case n < 78:
			click := mouse(0, 'M')
			s.press(strings.Repeat(click+strings.TrimSuffix(click, "M")+"m", 1+rng.IntN(2)))
		case n < 86:
			s.press(mouse(0, 'M') + mouse(32, 'M') + mouse(0, 'm'))
		case n < 92:
			s.press(strings.Repeat(mouse(64+rng.IntN(2), 'M'), rng.IntN(11)))
		case n < 95:
			columns, rows = 1+rng.IntN(100), 1+rng.IntN(30)
			s.tty.resize(columns, rows)
		case n < 98:
			writeFile(t, names[rng.IntN(len(names))], models[rng.IntN(len(models))])
		case n < 99:
			_ = os.Remove(names[rng.IntN(len(names))]) // it may be gone already
		default:
			time.Sleep(2 * watchPeriod) // lets reloads and refinement happen
		}
		time.Sleep(time.Duration(rng.IntN(6)) * time.Millisecond)
	}
	s.quit("\x03")
	if *soakTime >= time.Minute { // a short run may end before all has been used once
		checkGrowth(t, "bytes of heap", heap, 4<<20)
		checkGrowth(t, "goroutines", goroutines, 12)
	}
}

// checkGrowth looks for a leak, which lifts the floor: the least of the last third, against the least of the middle one.
func checkGrowth(t *testing.T, name string, series []int, slack int) {
	third := len(series) / 3
	early, late := slices.Min(series[third:2*third]), slices.Min(series[2*third:])
	t.Logf("%s: %d, then %d, at most %d", name, early, late, slices.Max(series))
	if late > early+slack {
		t.Errorf("%s grew from %d to %d", name, early, late)
	}
}
