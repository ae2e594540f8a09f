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
	for files, want := range map[string]string{
		"r/t0.25.vtk r/t0.5.vtk r/t1.vtk":    "r/t0.25.vtk r/t0.5.vtk r/t1.vtk",
		"r/0.25/a.vtk r/0.5/a.vtk r/1/a.vtk": "r/0.25/a.vtk r/0.5/a.vtk r/1/a.vtk",
		"r/r.pvd r/r0.vti r/r1.vti":          "r/r0.vti r/r1.vti",
		"r/r.pvd r/r/r0.vti":                 "r/r/r0.vti",
		"r/r.pvd":                            "r/r.pvd",
		"r/s_0.pvti r/s_0_0.vti r/s_1_0.vti r/mesh1.vti r/s_0_walls.vtp": "r/mesh1.vti r/s_0.pvti r/s_0_walls.vtp",
		"r/u00.pvtu r/u_p0_00.vtu r/u_p1_00.vtu r/u.vtu":                 "r/u.vtu r/u00.pvtu",
	} {
		touch(t, files)
		if got := filepath.ToSlash(strings.Join(listModels(t.Context(), []string{"r"}).files, " ")); got != want {
			t.Errorf("of %s, got %s, want %s", files, got, want)
		}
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
