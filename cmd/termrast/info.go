package main

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.com/termrast/cmd/termrast/internal/facts"
	"example.com/termrast/cmd/termrast/internal/input"
	"example.com/termrast/terminal"
)

func newInfoCommand() *cobra.Command {
	var in inspector
	cmd := &cobra.Command{
		Use:   "info FILE|FOLDER...",
		Short: "Say what is in a model, and whether it is printable",
		Long: `Say what is in each model: counts, size, area, volume, faulty edges, parts,
fields, materials, textures and animations. termrast --faults shows the faults.`,
		Example: `  termrast info part.3mf
  termrast info --check parts/
  termrast info --only 'Piston*' engine.glb
  termrast info --json model.glb | jq .triangles`,
		Args: takes("a file, several, or a folder", 1, -1),
		RunE: func(cmd *cobra.Command, args []string) error { return in.run(cmd.Context(), args) },
	}
	addFlags(cmd, "Info", func(flags *pflag.FlagSet) {
		flags.BoolVar(&in.json, "json", false, "print one line of JSON for each file")
		flags.BoolVar(&in.check, "check", false, "exit with status 3 if a model is not watertight, or is inside out")
		in.model.bindTogether(flags)
	})
	addFlags(cmd, "Model", in.model.bindContent)
	return cmd
}

// inspector holds the flags of info.
type inspector struct {
	json, check bool
	model       modelFlags
}

// refusal stands in JSON for a file or a folder that could not be read.
type refusal struct {
	File  string `json:"file"`
	Error string `json:"error"`
}

// run goes on after a file that fails.
func (in *inspector) run(ctx context.Context, args []string) error {
	var unreadable, faulty status
	refuse := func(path string, cause error) error {
		complain(cause.Error())
		unreadable = failure
		if in.json {
			return printJSON(refusal{path, cause.Error()})
		}
		return nil
	}
	in.model.whole = in.check
	models := listModels(ctx, args)
	for _, problem := range models.problems {
		if err := refuse(problem.path, problem); err != nil {
			return err
		}
	}
	gap := ""
	for _, path := range in.model.gather(args, models.files) {
		summary, err := in.summarize(ctx, path)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			err = refuse(path, err)
		case in.json:
			err = printJSON(*summary)
		default:
			_, err = os.Stdout.WriteString(gap + summaryText(summary))
			gap = "\n"
		}
		if err != nil {
			return err
		}
		if summary != nil && in.check {
			for _, fault := range summary.Verdict() {
				complain(input.Name(path) + ": " + fault)
				faulty = notWatertight
			}
		}
	}
	return cmp.Or(unreadable, faulty)
}

func (in *inspector) summarize(ctx context.Context, path string) (*facts.Summary, error) {
	defer progressBar.clear()
	file, err := in.model.read(ctx, path, progressBar.track("reading"))
	if err != nil {
		return nil, err
	}
	defer progressBar.announce("measuring")()
	summary, err := facts.Summarize(ctx, path, file, in.model.Parts)
	if err != nil {
		return nil, &fileError{path, err}
	}
	if in.json || !terminal.Interactive(os.Stdout) { // a terminal shows them in the summary
		warn(summary.Warnings...)
	}
	return summary, nil
}

func summaryText(s *facts.Summary) string {
	text := input.Name(s.File) + "\n"
	for _, row := range append(s.Overview(), s.Details()...) {
		text += fmt.Sprintf("  %-14s %s\n", row.Name, row.Value)
	}
	return text
}
