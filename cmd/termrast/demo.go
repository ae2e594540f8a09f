package main

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/termrast/cmd/termrast/internal/demo"
	"example.com/termrast/cmd/termrast/internal/export"
	"example.com/termrast/framebuffer"
	"example.com/termrast/terminal"
)

func newDemoCommand() *cobra.Command {
	var (
		options demo.Options
		show    display
		out     output
		pixels  size
		names   []string
		long    strings.Builder
	)
	long.WriteString("Run a small program made with termrast's packages:\n\n")
	for _, d := range demo.All() {
		names = append(names, d.Name)
		printEntry(&long, d.Name, d.About)
	}
	wanted := "one of " + strings.Join(names, ", ")
	cmd := &cobra.Command{
		Use:       "demo " + strings.Join(names, "|"),
		Short:     "Run a small program made with termrast's packages",
		Long:      long.String(),
		Example:   "  termrast demo lines --size 720x405 --seed 7 -o lines.png",
		Args:      takes(wanted, 1, 1),
		ValidArgs: names,
		RunE: func(cmd *cobra.Command, args []string) error {
			i := slices.Index(names, args[0])
			if i < 0 {
				return usagef("there is no demo %q: want %s", args[0], wanted)
			}
			if err := out.check(cmd.Flags()); err != nil {
				return err
			}
			chosen := demo.All()[i]
			app := chosen.New(options)
			switch {
			case out.path != "":
				return saveDemo(cmd.Context(), &out, pixels, app, chosen.Period)
			case !terminal.Interactive(os.Stdout):
				still := terminal.Still{Width: pixels.X, Height: pixels.Y, Format: show.format, Colors: show.colors}
				return still.PrintContext(cmd.Context(), os.Stdout, func(f *terminal.Frame) error {
					demo.Draw(f.Picture, app, 0)
					return nil
				})
			}
			app.Width, app.Height, app.Format, app.Colors = pixels.X, pixels.Y, show.format, show.colors
			app.CatchSuspend = true
			return app.RunContext(cmd.Context())
		},
	}
	addFlags(cmd, "Demo", func(flags *pflag.FlagSet) {
		out.bind(flags, "a .png or .gif `FILE`; - is PNG on standard output")
		flags.Var(&pixels, "size", "pixels of the picture, which a terminal scales to fit")
		flags.Int64Var(&options.Seed, "seed", 1, "`N` chooses the shapes, or the cube's first angle")
		flags.BoolVar(&options.Smooth, "smooth", false, "start with Wu's antialiased lines")
	})
	addFlags(cmd, "Terminal", show.bind)
	return cmd
}

func saveDemo(ctx context.Context, out *output, pixels size, app *terminal.App, period time.Duration) error {
	if !out.isGIF() {
		return out.savePNG(ctx, pixels.or(stillSize), func(dst *framebuffer.Buffer) { demo.Draw(dst, app, 0) })
	}
	return out.saveGIF(ctx, export.Loop{Seconds: period.Seconds(), Draw: func(dst *framebuffer.Buffer, phase float64) {
		demo.Draw(dst, app, time.Duration(phase*float64(period)))
	}}, pixels.or(loopSize), defaultFPS)
}
