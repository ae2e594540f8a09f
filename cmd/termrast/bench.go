package main

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/termrast/cmd/termrast/internal/export"
	"example.com/termrast/cmd/termrast/internal/input"
	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/framebuffer"
)

const maxFrames = 1_000_000

// timings is what bench reports.
type timings struct {
	File    string  `json:"file"`
	Width   int     `json:"width"`
	Height  int     `json:"height"`
	Frames  int     `json:"frames"`
	CPUs    int     `json:"cpus"`
	Load    float64 `json:"load_ms"`
	First   float64 `json:"first_ms"`
	Mean    float64 `json:"mean_ms"`
	Median  float64 `json:"median_ms"`
	Fastest float64 `json:"min_ms"`
	Slowest float64 `json:"max_ms"`
}

// benchmark holds the flags of bench.
type benchmark struct {
	model  modelFlags
	output output
	size   size
	frames int
	json   bool
}

func newBenchCommand() *cobra.Command {
	var b benchmark
	cmd := &cobra.Command{
		Use:   "bench FILE",
		Short: "Time the frames of one orbit",
		Long: `Time the loading, the first frame, and then the frames of one orbit about the
up axis that ends where it began. Each is drawn whole, as render would draw it.`,
		Example: "  termrast bench model.glb --size 1920x1080 --aa 1",
		Args:    takes("one file", 1, 1),
		RunE:    func(cmd *cobra.Command, args []string) error { return b.run(cmd.Context(), cmd.Flags(), args[0]) },
	}
	addFlags(cmd, "Bench", func(flags *pflag.FlagSet) {
		flags.IntVar(&b.frames, "frames", 60, "`N` frames in the orbit")
		flags.Var(&b.size, "size", "pixels of a frame (default 1280x960)")
		flags.BoolVar(&b.json, "json", false, "print JSON")
		b.output.bind(flags, "save the last frame to a .png `FILE`")
	})
	b.model.add(cmd)
	return cmd
}

func (b *benchmark) run(ctx context.Context, flags *pflag.FlagSet, path string) error {
	switch {
	case b.frames < 1 || b.frames > maxFrames:
		return usagef("--frames must be from 1 to %d", maxFrames)
	case b.output.isGIF() || b.output.path == stdout:
		return usagef("bench saves its last frame to a .png file")
	}
	if err := cmp.Or(b.model.check(), b.output.check(flags, path)); err != nil {
		return err
	}
	start := time.Now()
	vp, err := openModel(ctx, path, &b.model, &b.output, nil)
	if err == nil {
		err = measure(ctx, vp)
	}
	if err != nil {
		return err
	}
	size := b.size.or(stillSize)
	t := timings{File: path, Width: size.X, Height: size.Y, Frames: b.frames, CPUs: runtime.GOMAXPROCS(0), Load: msSince(start)}
	picture := framebuffer.New(size.X, size.Y)
	t.orbit(export.WithLegend(picture, vp.Legend()), vp)
	if b.output.path != "" {
		if err := b.output.save(ctx, export.PNG(picture)); err != nil {
			return err
		}
	}
	if b.json {
		return printJSON(t)
	}
	return t.print()
}

func msSince(start time.Time) float64 { return float64(time.Since(start)) / float64(time.Millisecond) }

func (t *timings) orbit(picture *framebuffer.Buffer, vp *viewport.Viewport) {
	start := time.Now()
	export.Still(picture, vp)
	t.First = msSince(start)

	home, times := vp.Camera, make([]float64, t.Frames)
	for i := range times {
		start := time.Now()
		vp.Camera = home
		if i+1 < t.Frames {
			vp.Camera = home.Orbit(360*float64(i+1)/float64(t.Frames), 0)
		}
		vp.Draw(picture, viewport.Final)
		times[i] = msSince(start)
		t.Mean += times[i] / float64(t.Frames)
	}
	slices.Sort(times)
	t.Fastest, t.Median, t.Slowest = times[0], (times[(t.Frames-1)/2]+times[t.Frames/2])/2, times[t.Frames-1]
}

func (t *timings) print() error {
	_, err := fmt.Printf(`%s: %d frames of %dx%d on %d CPUs
  Load         %9.3f ms
  First frame  %9.3f ms
  Mean         %9.3f ms  (%.0f frames a second)
  Median       %9.3f ms  (%.3f to %.3f)
`, input.Name(t.File), t.Frames, t.Width, t.Height, t.CPUs, t.Load, t.First, t.Mean, 1000/t.Mean, t.Median, t.Fastest, t.Slowest)
	return err
}
