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
	"example.com/termrast/cmd/termrast/internal/stage"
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

func newBenchCommand() *cobra.Command {
	var (
		settings stage.Settings
		out      output
		pixels   size
		frames   int
		asJSON   bool
	)
	cmd := &cobra.Command{
		Use:   "bench FILE",
		Short: "Time the frames of one orbit",
		Long: `Time the loading, the first frame, and then the frames of one orbit about the
up axis that ends where it began. Each is drawn whole, as render would draw it.`,
		Example: "  termrast bench model.glb --size 1920x1080 --aa 1",
		Args:    takes("one file", 1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case frames < 1 || frames > maxFrames:
				return usagef("--frames must be from 1 to %d", maxFrames)
			case out.isGIF() || out.path == stdout:
				return usagef("bench saves its last frame to a .png file")
			}
			if err := cmp.Or(asUsage(settings.Check()), out.check(cmd.Flags(), args...)); err != nil {
				return err
			}
			return interruptible(func(ctx context.Context) error {
				start := time.Now()
				s, err := openModel(ctx, args[0], settings, &out, nil)
				if err != nil {
					return err
				}
				size := pixels.or(stillSize)
				t := timings{File: args[0], Width: size.X, Height: size.Y, Frames: frames, CPUs: runtime.GOMAXPROCS(0), Load: msSince(start)}
				picture := framebuffer.New(size.X, size.Y)
				t.orbit(picture, s)
				if out.path != "" {
					if err := out.save(ctx, export.PNG(picture)); err != nil {
						return err
					}
				}
				if asJSON {
					return printJSON(t)
				}
				return t.print()
			})
		},
	}
	addFlags(cmd, "Bench", func(flags *pflag.FlagSet) {
		flags.IntVar(&frames, "frames", 60, "`N` frames in the orbit")
		flags.Var(&pixels, "size", "pixels of a frame (default 1280x960)")
		flags.BoolVar(&asJSON, "json", false, "print JSON")
		out.bind(flags, "save the last frame to a .png `FILE`")
	})
	addFlags(cmd, "View", settings.Bind)
	return cmd
}

func msSince(start time.Time) float64 { return float64(time.Since(start)) / float64(time.Millisecond) }

func (t *timings) orbit(picture *framebuffer.Buffer, s *stage.Stage) {
	start := time.Now()
	export.Still(picture, s)
	t.First = msSince(start)

	home, times := s.Camera, make([]float64, t.Frames)
	for i := range times {
		start := time.Now()
		if s.Camera = home; i+1 < t.Frames {
			s.Camera = home.Orbit(360*float64(i+1)/float64(t.Frames), 0)
		}
		s.Draw(picture, stage.Final)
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
`, stage.Name(t.File), t.Frames, t.Width, t.Height, t.CPUs, t.Load, t.First, t.Mean, 1000/t.Mean, t.Median, t.Fastest, t.Slowest)
	return err
}
