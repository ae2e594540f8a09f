package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"example.com/termrast/cmd/termrast/internal/demo"
	"example.com/termrast/format"
	"example.com/termrast/internal/printable"
	"example.com/termrast/terminal"
	"example.com/termrast/terminal/cells"
)

func newDoctorCommand() *cobra.Command {
	var show display
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Show what was found out about this terminal, with a test picture",
		Args:  takes("no arguments", 0, 0),
		RunE:  func(cmd *cobra.Command, _ []string) error { return doctor(cmd.Context(), show) },
	}
	addFlags(cmd, "Terminal", show.bind)
	return cmd
}

func doctor(ctx context.Context, show display) error {
	const columns, rows = 72, 9
	found := terminal.DetectContext(ctx, os.Stdout)
	fmt.Printf("termrast %s\n\n", version())
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, finding := range append(found.Findings, findConverters()...) {
		fmt.Fprintf(table, "%s\t%s\t%s\n", finding.Name, finding.Value, finding.Reason)
	}
	fmt.Fprintln(table)
	if err := table.Flush(); err != nil {
		return err
	}
	still := terminal.Still{Columns: min(columns, found.Columns), Rows: rows, StatusRows: 1, Format: show.format, Colors: show.colors}
	err := still.PrintContext(ctx, os.Stdout, func(f *terminal.Frame) error {
		demo.TestCard(f.Picture)
		f.Text(0, f.PictureRows, fmt.Sprintf("--format %s --colors %s", f.Format, f.Colors), cells.Style{})
		return nil
	})
	if err == nil {
		_, err = fmt.Println("Expect a round ball and four smooth ramps, or try other --format and --colors.")
	}
	return err
}

// findConverters tells which of the programs that convert other formats are installed.
func findConverters() (findings []terminal.Finding) {
	formats := map[string][]string{}
	for _, f := range format.Formats() {
		formats[f.Program] = append(formats[f.Program], f.Name)
	}
	delete(formats, "")
	for _, program := range slices.Sorted(maps.Keys(formats)) {
		names := formats[program]
		if len(names) > 2 {
			names = append(names[:2], "more")
		}
		finding := terminal.Finding{Name: program, Value: "no", Reason: "not on PATH; it converts " + strings.Join(names, ", ")}
		if path, err := exec.LookPath(program); err == nil {
			finding.Value, finding.Reason = "yes", printable.Text(path)+" converts "+strings.Join(names, ", ")
		}
		findings = append(findings, finding)
	}
	return findings
}
