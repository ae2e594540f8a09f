package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestNaturalOrder(t *testing.T) {
	names := strings.Fields("1.stl 02.stl 10.stl 99999999999999999999999.stl " +
		"part.stl part2.stl Part10.obj part10b.stl part-final.stl z.ply")
	for i, a := range names {
		for _, b := range names[i+1:] {
			if compareNames(a, b) >= 0 || compareNames(b, a) <= 0 {
				t.Errorf("%s is not before %s", a, b)
			}
		}
	}
}

func touch(t *testing.T, paths string) {
	t.Chdir(t.TempDir())
	for _, path := range strings.Fields(paths) {
		write(t, path, "")
	}
}

func TestAFolderWithoutModelsStandsForItsSubfolders(t *testing.T) {
	touch(t, "all/v10/a.stl all/v2/b.obj all/v2/old/c.obj all/v3/x/d.glb all/.git/e.stl all/notes.txt")
	_ = os.Symlink(".", "all/loop") // where the system allows it
	models := listModels(t.Context(), []string{"all", "absent.stl"})
	got, want := filepath.ToSlash(strings.Join(models.files, " ")), "all/v2/b.obj all/v3/x/d.glb all/v10/a.stl absent.stl"
	if got != want || models.problems != nil {
		t.Errorf("got %s, %v, want %s", got, models.problems, want)
	}
}

func TestAResultsFolderStandsForItsSteps(t *testing.T) {
	index := func(kind, entries string) string {
		return `<VTKFile type="` + kind + `"><` + kind + `>` + entries + `</` + kind + `></VTKFile>`
	}
	indices := map[string]string{
		"r/r.pvd":        index("Collection", `<DataSet timestep="0" file="r0.vti"/><DataSet timestep="1" file="r1.vti"/>`),
		"r/s0.pvti":      index("PImageData", `<Piece Source="p0_0.vti"/>`),
		"r/c0/data.pvtu": index("PUnstructuredGrid", `<Piece Source="./proc0.vtu"/>`),
		"r/b.vtm":        index("vtkMultiBlockDataSet", `<Block><DataSet file="wall.vtp"/></Block>`),
		"r/two.pvd": index("Collection", `<DataSet timestep="2" file="a2.vti"/><DataSet timestep="2.0" file="b2.vti"/>`+
			`<DataSet timestep="0.5" file="a1.vti"/>`),
	}
	for files, want := range map[string]string{
		"r/t0.25.vtk r/t0.5.vtk r/t1.vtk":                        "r/t0.25.vtk r/t0.5.vtk r/t1.vtk",
		"r/0.25/a.vtk r/0.5/a.vtk r/1/a.vtk":                     "r/0.25/a.vtk r/0.5/a.vtk r/1/a.vtk",
		"r/r.pvd r/r0.vti r/r1.vti":                              "r/r0.vti r/r1.vti",
		"r/r.pvd r/part.stl":                                     "r/part.stl r/r.pvd/t=0 r/r.pvd/t=1",
		"r/broken.pvd r/r0.vti":                                  "r/broken.pvd r/r0.vti",
		"r/s0.pvti r/p0_0.vti r/p0_1.vti":                        "r/p0_1.vti r/s0.pvti",
		"r/c0/data.pvtu r/c0/proc0.vtu":                          "r/c0/data.pvtu",
		"running r/broken.pvd r/r0.vti":                          "r/r0.vti",
		"running r/s0.pvti r/p0_0.vti r/p0_1.vti r/s0_walls.vti": "r/s0.pvti r/s0_walls.vti",
		"running r/c0/data.pvtu r/c0/proc0.vtu r/c1/proc0.vtu":   "r/c0/data.pvtu",
		"r/b.vtm r/wall.vtp r/other.vtp":                         "r/b.vtm r/other.vtp",
		"r/two.pvd r/a1.vti r/a2.vti r/b2.vti r/domain.vtu":      "r/domain.vtu r/two.pvd/t=0.5 r/two.pvd/t=2",
	} {
		touch(t, files)
		for _, path := range strings.Fields(files) {
			write(t, path, indices[path])
		}
		if got := filepath.ToSlash(strings.Join(list(t.Context(), []string{"r"}, strings.HasPrefix(files, "running")).files, " ")); got != want {
			t.Errorf("of %s, got %s, want %s", files, got, want)
		}
	}
}

func TestAGIFPlaysAListOfTimeSteps(t *testing.T) {
	touch(t, "r/run.pvd")
	write(t, "r/a.vti", `<VTKFile type="ImageData"><ImageData WholeExtent="0 1 0 1 0 1"><Piece Extent="0 1 0 1 0 1"/></ImageData></VTKFile>`)
	write(t, "r/run.pvd", `<VTKFile type="Collection"><Collection>`+
		`<DataSet timestep="0" file="a.vti"/><DataSet timestep="1" file="a.vti"/></Collection></VTKFile>`)
	succeed(t, "render r/run.pvd --size 64x48 -o list.gif")
	succeed(t, "render r/run.pvd/t=0 r/run.pvd/t=1 --size 64x48 -o steps.gif")
	list, _ := os.ReadFile("list.gif")
	if steps, err := os.ReadFile("steps.gif"); err != nil || string(list) != string(steps) {
		t.Errorf("the list gives a GIF of %d bytes, and its steps one of %d (%v)", len(list), len(steps), err)
	}
}

func TestWhatCannotBeListedIsReportedAndTheRestIsDone(t *testing.T) {
	workshop(t)
	write(t, "deep/1/2/3/4/f.obj", solidOBJ)
	write(t, "deep/near/g.obj", solidOBJ)
	write(t, "tree/locked/a.obj", solidOBJ)
	write(t, "tree/open/a.obj", solidOBJ)
	problems := map[string]string{"empty": "empty: no model files", "deep": "deep: folders more than 3 levels down", "absent": "absent: "}
	if os.Chmod("tree/locked", 0) == nil {
		defer os.Chmod("tree/locked", 0o777)                 //nolint:errcheck // it only helps the clean-up
		if _, err := os.ReadDir("tree/locked"); err != nil { // root may read anything
			problems["tree"], problems["tree/locked"] = "locked: ", "locked: "
		}
	}
	if os.Symlink("nowhere", "parts/c.obj") == nil {
		problems["parts"] = "c.obj: "
	}
	for arg, problem := range problems {
		r := termrast(t, "info --check --json "+arg+" solid.obj")
		if r.status != failure || !strings.Contains(r.stderr, problem) || !strings.Contains(r.stdout, `"error"`) ||
			!strings.Contains(r.stdout, `{"file":"solid.obj","format"`) {
			t.Errorf("info %s: %v", arg, r)
		}
		write(t, "out.png", "")
		r = termrast(t, "render -o out.png --size 40x40 "+arg+" solid.obj")
		if r.status != failure || !strings.Contains(r.stderr, problem) || read(t, "out.png") == "" {
			t.Errorf("render %s: %v", arg, r)
		}
	}
}

func TestWildcardsAreExpandedOnWindows(t *testing.T) {
	touch(t, "a10.obj A2.OBJ b.stl [x]/c.obj")
	args := []string{"*.obj", "[x]/?.obj", "*.ply", "-"}
	if got := filepath.ToSlash(strings.Join(expandWildcards(args, "windows"), " ")); got != "A2.OBJ a10.obj [x]/c.obj *.ply -" {
		t.Errorf("got %s", got)
	}
	if got := expandWildcards(args, "linux"); !slices.Equal(got, args) {
		t.Errorf("elsewhere they become %s", got)
	}
}
