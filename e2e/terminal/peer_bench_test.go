package terminal_test

import (
	"bytes"
	"flag"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gdamore/tcell/v2"
	"golang.org/x/image/draw"

	"example.com/termrast/e2e/ptytest"
	"example.com/termrast/framebuffer"
	"example.com/termrast/internal/picturetest"
	"example.com/termrast/terminal/cells"
	"example.com/termrast/terminal/sixel"
)

var models = flag.String("models", "", "model files, with commas between, whose pictures are compared besides the generated ones")

// A subject is a picture that can be had at any size.
type subject struct {
	name string
	at   func(width, height int) *framebuffer.Buffer
}

// subjects returns the generated scenes, and the models as rendered at the given size.
func subjects(b *testing.B, size string) (all []subject) {
	for _, scene := range picturetest.Scenes {
		all = append(all, subject{scene.Name, func(width, height int) *framebuffer.Buffer { return scene.Frames(1, width, height)[0] }})
	}
	for path := range strings.FieldsFuncSeq(*models, func(r rune) bool { return r == ',' }) {
		rendered, err := png.Decode(bytes.NewReader(run(b, ptytest.Termrast(b), "render", "--size", size, "--output", "-", "--", path)))
		if err != nil {
			b.Fatal(err)
		}
		all = append(all, subject{filepath.Base(path), func(width, height int) *framebuffer.Buffer {
			picture := framebuffer.New(width, height)
			draw.BiLinear.Scale(&picture.RGBA, picture.Rect, rendered, rendered.Bounds(), draw.Src, nil)
			return picture
		}})
	}
	return all
}

// sinkTty is a 200×50 terminal that swallows output and sends no input.
type sinkTty struct {
	tcell.Tty
	written int
}

func (*sinkTty) Start() error             { return nil }
func (*sinkTty) Stop() error              { return nil }
func (*sinkTty) Drain() error             { return nil }
func (*sinkTty) Close() error             { return nil }
func (*sinkTty) NotifyResize(func())      {}
func (*sinkTty) Read([]byte) (int, error) { return 0, io.EOF }

func (*sinkTty) WindowSize() (tcell.WindowSize, error) {
	return tcell.WindowSize{Width: 200, Height: 50}, nil
}

func (t *sinkTty) Write(p []byte) (int, error) {
	t.written += len(p)
	return len(p), nil
}

// BenchmarkBesideTcell sends the same moving 200×50 truecolor half blocks both ways, in turns.
func BenchmarkBesideTcell(b *testing.B) {
	b.Setenv("TERM", "xterm-256color")
	b.Setenv("COLORTERM", "truecolor")
	b.Setenv("LC_ALL", "C.UTF-8")
	b.Setenv("NO_COLOR", "")
	for _, scene := range picturetest.Scenes {
		b.Run(scene.Name, func(b *testing.B) {
			tty := new(sinkTty)
			screen, err := tcell.NewTerminfoScreenFromTty(tty)
			if err == nil {
				err = screen.Init()
			}
			if err != nil {
				b.Fatal(err)
			}
			defer screen.Fini()
			var (
				frames       = scene.Frames(16, 200, 100)
				grid         cells.Grid
				encoder      cells.Encoder
				out          []byte
				ours, theirs time.Duration
				sent         int
			)
			grid.Resize(200, 50)
			for b.Loop() {
				ours += timeOf(func() {
					for _, frame := range frames {
						grid.Draw(0, 0, frame)
						out = encoder.Append(out[:0], &grid)
						sent += len(out)
					}
				})
				theirs += timeOf(func() {
					for _, frame := range frames {
						showThroughTcell(screen, frame)
					}
				})
			}
			reportTimes(b, "tcell", ours, theirs, b.N*len(frames))
			b.ReportMetric(float64(sent)/float64(tty.written), "bytes/tcell's")
		})
	}
}

func showThroughTcell(screen tcell.Screen, picture *framebuffer.Buffer) {
	colorAt := func(x, y int) tcell.Color {
		if c := picture.RGBAAt(x, y); c.A >= 128 {
			return tcell.NewRGBColor(int32(c.R), int32(c.G), int32(c.B))
		}
		return tcell.ColorDefault
	}
	for y := range 50 {
		for x := range 200 {
			r, front, back := '▀', colorAt(x, 2*y), colorAt(x, 2*y+1)
			switch front {
			case back:
				r = ' '
			case tcell.ColorDefault:
				r, front, back = '▄', back, front
			}
			screen.SetContent(x, y, r, nil, tcell.StyleDefault.Foreground(front).Background(back))
		}
	}
	screen.Show()
}

// BenchmarkBesideChafa compares the bytes of a whole 200×50 frame. Chafa gets the same glyphs and colours,
// and each of its pixels as a block of the 8×8 that it divides a cell into. It is run with and without its dither.
func BenchmarkBesideChafa(b *testing.B) {
	symbols := map[cells.Glyphs]string{
		cells.HalfBlock: "vhalf", cells.Quadrant: "quad+half", cells.Sextant: "sextant+half",
		cells.Braille: "braille", cells.ASCII: "ascii",
	}
	for _, scene := range subjects(b, "1600x800") {
		for glyphs := cells.HalfBlock; glyphs <= cells.ASCII; glyphs++ {
			for _, colors := range []cells.Colors{cells.FullColor, cells.Colors256, cells.Colors16, cells.NoColor} {
				b.Run(fmt.Sprint(scene.name, "/", glyphs, "/", colors), func(b *testing.B) {
					across, down := glyphs.CellSize()
					picture := scene.at(200*across, 50*down)
					grid := cells.Grid{Glyphs: glyphs, Colors: colors}
					grid.Resize(200, 50)
					var out []byte
					for b.Loop() {
						grid.Draw(0, 0, picture)
						out = cells.AppendInline(out[:0], &grid)
					}
					file := savePNG(b, enlarge(picture, 200*8, 50*8))
					for _, dither := range []string{"none", "ordered"} {
						theirs := run(b, "chafa", "--format=symbols", "--size=200x50", "--stretch", "--polite=on", "--preprocess=off",
							"--symbols=space+solid+"+symbols[glyphs], "--colors="+colors.String(), "--dither="+dither, file)
						b.ReportMetric(float64(len(out))/float64(len(theirs)), "bytes/chafa's-dither-"+dither)
					}
					b.ReportMetric(float64(len(out)), "bytes")
				})
			}
		}
	}
}

// BenchmarkBesideLibsixel encodes 800×600 stills with 256 colours. The time that img2sixel takes to start and to
// decode the file is taken off its own, by timing it once more with the picture cropped to one pixel.
func BenchmarkBesideLibsixel(b *testing.B) {
	for _, scene := range subjects(b, "800x600") {
		for _, dither := range []string{"auto", "none"} {
			b.Run(scene.name+"/dither-"+dither, func(b *testing.B) {
				picture := scene.at(800, 600)
				for i := range picture.Words() {
					picture.Words()[i] |= 0xff << 24 // libsixel paints transparent pixels too
				}
				var (
					file           = savePNG(b, &picture.RGBA)
					encoder        sixel.Encoder
					out, reference []byte
					ours, theirs   time.Duration
				)
				out = encoder.AppendStill(out, picture) // our start-up is left out too
				for b.Loop() {
					ours += timeOf(func() { out = encoder.AppendStill(out[:0], picture) })
					theirs += timeOf(func() { reference = run(b, "img2sixel", "--diffusion="+dither, file) })
					theirs -= timeOf(func() { run(b, "img2sixel", "--diffusion="+dither, "--crop=1x1+0+0", file) })
				}
				reportTimes(b, "libsixel", ours, theirs, b.N)
				b.ReportMetric(float64(len(out))/float64(len(reference)), "bytes/libsixel's")
			})
		}
	}
}

func timeOf(do func()) time.Duration {
	start := time.Now()
	do()
	return time.Since(start)
}

func reportTimes(b *testing.B, peer string, ours, theirs time.Duration, frames int) {
	b.ReportMetric(float64(ours)/float64(frames), "ns/op")
	b.ReportMetric(float64(theirs)/float64(frames), peer+"-ns/op")
	b.ReportMetric(float64(theirs)/float64(ours), "times-as-fast")
}

func enlarge(picture *framebuffer.Buffer, width, height int) *image.RGBA {
	large := image.NewRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			large.SetRGBA(x, y, picture.RGBAAt((2*x+1)*picture.Width()/(2*width), (2*y+1)*picture.Height()/(2*height)))
		}
	}
	return large
}

func savePNG(b *testing.B, picture *image.RGBA) string {
	var data bytes.Buffer
	path := filepath.Join(b.TempDir(), "frame.png")
	if err := png.Encode(&data, picture); err != nil {
		b.Fatal(err)
	}
	if err := os.WriteFile(path, data.Bytes(), 0o600); err != nil {
		b.Fatal(err)
	}
	return path
}

// run returns what a program prints, and skips the benchmark if it is not installed.
func run(b *testing.B, program string, arguments ...string) []byte {
	if _, err := exec.LookPath(program); err != nil {
		b.Skip(err)
	}
	out, err := exec.CommandContext(b.Context(), program, arguments...).Output()
	if err != nil {
		b.Fatal(program, ": ", err)
	}
	return out
}
