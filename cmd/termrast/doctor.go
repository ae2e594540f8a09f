package main

import (
	"fmt"
	"os"
	"os/exec"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"example.com/termrast/cmd/termrast/internal/demo"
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
		RunE:  func(*cobra.Command, []string) error { return doctor(show) },
	}
	addFlags(cmd, "Terminal", show.bind)
	return cmd
}

func doctor(show display) error {
	const columns, rows = 72, 9
	found := terminal.Detect(os.Stdout)
	fmt.Printf("termrast %s\n\n", version())
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, finding := range append(found.Findings, findAssimp()) {
		fmt.Fprintf(table, "%s\t%s\t%s\n", finding.Name, finding.Value, finding.Reason)
	}
	fmt.Fprintln(table)
	if err := table.Flush(); err != nil {
		return err
	}
	still := terminal.Still{Columns: min(columns, found.Columns), Rows: rows, StatusRows: 1, Format: show.format, Colors: show.colors}
	err := still.Print(os.Stdout, func(f *terminal.Frame) error {
		demo.TestCard(f.Picture)
		f.Text(0, f.PictureRows, fmt.Sprintf("--format %s --colors %s", f.Format, f.Colors), cells.Style{})
		return nil
	})
	if err == nil {
		_, err = fmt.Println("Expect a round ball and four smooth ramps, or try other --format and --colors.")
	}
	return err
}

func findAssimp() terminal.Finding {
	if path, err := exec.LookPath("assimp"); err == nil {
		return terminal.Finding{Name: "assimp", Value: "yes", Reason: printable.Text(path) + " converts FBX, Collada and more"}
	}
	return terminal.Finding{Name: "assimp", Value: "no", Reason: "not on PATH; FBX, Collada and more need it"}
}
