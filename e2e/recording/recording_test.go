// Package recording makes the manual's pictures from the real viewer, in an emulated terminal of 80×24. The stills need OpenSCAD.
//
//	go test ./e2e/recording -docs "$PWD/docs"
package recording

import (
	"bytes"
	"flag"
	"fmt"
	"image/gif"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/termrast/e2e/ptytest"
)

var docs = flag.String("docs", "", "the folder to write the pictures to")

// start runs the viewer until its status line shows the given text.
func start(t *testing.T, status string, arguments ...string) *ptytest.Terminal {
	t.Helper()
	if *docs == "" {
		t.Skip("it needs -docs")
	}
	profile := *ptytest.Text
	profile.Background = "rgb:1414/1616/1b1b"
	viewer := ptytest.Start(t, ptytest.Options{Profile: &profile}, ptytest.Termrast(t), arguments...)
	viewer.WaitText(status)
	return viewer
}

func write(t *testing.T, folder, name string, content []byte) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, content, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAnimation(t *testing.T) {
	viewer := start(t, "triangles", "--time=0")
	var (
		animation gif.GIF
		last      ptytest.Screen
	)
	// press records what a key leads to, for so many hundredths of a second.
	press := func(key string, delay int) {
		viewer.Send(key)
		viewer.WaitFor("a change", func(now ptytest.Screen) bool { return !now.Equal(last) })
		last = viewer.WaitQuiet(300 * time.Millisecond)
		animation.Image, animation.Delay = append(animation.Image, paint(last)), append(animation.Delay, delay)
	}
	press("", 70)
	for range 2 {
		for _, turn := range []string{ptytest.Right, ptytest.Left} {
			for range 6 {
				press(strings.Repeat(turn, 2), 12)
			}
		}
		press("w", 90)
	}
	animation.Image, animation.Delay = animation.Image[:len(animation.Image)-1],
		animation.Delay[:len(animation.Delay)-1] // it is the first again

	var file bytes.Buffer
	if err := gif.EncodeAll(&file, &animation); err != nil {
		t.Fatal(err)
	}
	write(t, *docs, "termrast.gif", file.Bytes())
}

func TestStills(t *testing.T) {
	folder := t.TempDir()
	scad := func(name, source string) string { return write(t, folder, name+".scad", []byte("$fn = 48;"+source)) }
	const bracket = `difference() {
		union() { cube([44, 30, 4]); cube([4, 30, 28]); %s }
		translate([32, 15, -1]) cylinder(d = %d, h = 6);
	}`
	const rib = `translate([0, 28]) hull() { cube([24, 2, 4]); cube([4, 2, 24]); }`
	older, newer := scad("old", fmt.Sprintf(bracket, "", 8)), scad("bracket", fmt.Sprintf(bracket, rib, 15))
	bolt := scad("bolt", `translate([32, 15, -10]) { cylinder(d = 10, h = 20); translate([0, 0, 16]) cylinder(d = 20, h = 6, $fn = 6); }`)
	washer := scad("washer", `translate([32, 15, 4]) difference() { cylinder(d = 23, h = 2); cylinder(d = 11, h = 5, center = true); }`)

	for _, still := range []struct {
		name, status, keys string
		arguments          []string
	}{
		{"parts", "triangles", "\tbolt\x15", []string{"--together", newer, washer, bolt, "--color-by=none"}},
		{"diff", "added", "", []string{"diff", older, newer}},
		{"field", "temperature", "", []string{write(t, folder, "block.vtk", heatedBlock()), "--section=z"}},
	} {
		viewer := start(t, still.status, still.arguments...)
		viewer.Send(still.keys)
		var file bytes.Buffer
		if err := png.Encode(&file, paint(viewer.WaitQuiet(time.Second))); err != nil {
			t.Fatal(err)
		}
		write(t, *docs, still.name+".png", file.Bytes())
	}
}

// heatedBlock is a VTK volume with two sources of heat inside.
func heatedBlock() []byte {
	const nx, ny, nz = 41, 21, 21
	file := fmt.Appendf(nil, "# vtk DataFile Version 3.0\nblock\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS %d %d %d\n"+
		"POINT_DATA %d\nSCALARS temperature float\nLOOKUP_TABLE default\n", nx, ny, nz, nx*ny*nz)
	for i := range nx * ny * nz {
		x, y, z := float64(i%nx), float64(i/nx%ny), float64(i/nx/ny)
		source := func(sx, sy float64) float64 { return math.Exp(-((x-sx)*(x-sx) + (y-sy)*(y-sy) + (z-10)*(z-10)) / 70) }
		file = fmt.Appendln(file, 20+70*source(11, 8)+45*source(30, 14))
	}
	return file
}
