package main

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/termrast/cmd/termrast/internal/facts"
	"example.com/termrast/cmd/termrast/internal/stage"
	"example.com/termrast/terminal"
)

func newInfoCommand() *cobra.Command {
	var in inspector
	cmd := &cobra.Command{
		Use:   "info FILE|FOLDER...",
		Short: "Say what is in a model, and whether it is printable",
		Long: `Say what is in each model: counts, size, area, volume, faulty edges, materials,
textures and animations. To see where the faults are, use termrast --faults.`,
		Example: `  termrast info part.3mf
  termrast info --check parts/
  termrast info --json model.glb | jq .triangles`,
		Args: takes("a file, several, or a folder", 1, -1),
		RunE: func(_ *cobra.Command, args []string) error {
			paths, err := stage.Files(args)
			if err != nil {
				return err
			}
			return interruptible(func(ctx context.Context) error { return in.run(ctx, paths) })
		},
	}
	addFlags(cmd, "Info", func(flags *pflag.FlagSet) {
		flags.BoolVar(&in.json, "json", false, "print one line of JSON for each file")
		flags.BoolVar(&in.check, "check", false, "exit with status 3 if a model is not watertight")
	})
	return cmd
}

// inspector holds the flags of info.
type inspector struct{ json, check bool }

// refusal stands in JSON for a file that could not be read.
type refusal struct {
	File  string `json:"file"`
	Error string `json:"error"`
}

// run goes on after a file that fails.
func (in inspector) run(ctx context.Context, paths []string) error {
	var unreadable, leaky status
	gap := ""
	for _, path := range paths {
		file, err := stage.Read(ctx, path, meter.track("reading"))
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			complain(err.Error())
			if unreadable = failure; in.json {
				if err := printJSON(refusal{path, err.Error()}); err != nil {
					return err
				}
			}
			continue
		}
		s := facts.Summarize(path, file)
		meter.clear()
		if in.json || !terminal.Interactive(os.Stdout) { // a terminal shows them in the summary
			warn(file.Warnings...)
		}
		if in.json {
			err = printJSON(s)
		} else {
			_, err = os.Stdout.WriteString(gap + summaryText(&s))
		}
		if err != nil {
			return err
		}
		if gap = "\n"; in.check && !s.Watertight {
			complain(stage.Name(path) + ": not watertight: " + s.Faults())
			leaky = notWatertight
		}
	}
	return cmp.Or(unreadable, leaky)
}

func summaryText(s *facts.Summary) string {
	text := stage.Name(s.File) + "\n"
	for _, row := range append(s.Measures(), s.Details()...) {
		text += fmt.Sprintf("  %-14s %s\n", row.Name, row.Value)
	}
	return text
}
