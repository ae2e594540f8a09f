package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"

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

const advice = "Expect a round ball and four smooth ramps, or try other --format and --colors."

func doctor(ctx context.Context, show display) error {
	const columns, fewestRows, mostRows = 72, 5, 9
	found := terminal.DetectContext(ctx, os.Stdout)
	lines := []string{"termrast " + version()}
	for _, finding := range append(found.Findings, findConverters()...) {
		lines = append(lines, fmt.Sprintf("%-10s  %-9s  %s", finding.Name, finding.Value, finding.Reason))
	}
	if _, err := fmt.Print(strings.Join(lines, "\n"), "\n\n"); err != nil {
		return err
	}
	// The picture takes the rows that the text and the prompt leave.
	rows := found.Rows - 1
	for _, line := range append(lines, "", advice) {
		rows -= 1 + max(cells.TextWidth(line)-1, 0)/found.Columns
	}
	still := terminal.Still{
		Columns: min(columns, found.Columns), Rows: min(max(rows, fewestRows), mostRows), StatusRows: 1, Format: show.format, Colors: show.colors,
	}
	err := still.PrintContext(ctx, os.Stdout, func(f *terminal.Frame) error {
		demo.TestCard(f.Picture)
		f.Text(0, f.PictureRows, fmt.Sprintf("--format %s --colors %s", f.Format, f.Colors), cells.Style{})
		return nil
	})
	if err == nil {
		_, err = fmt.Println(advice)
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
