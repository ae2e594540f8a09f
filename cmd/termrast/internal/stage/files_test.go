package stage

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestNaturalOrder(t *testing.T) {
	names := strings.Fields("1.stl 02.stl 10.stl 99999999999999999999999.stl part.stl part-final.stl part2.stl Part10.obj part10b.stl z.ply")
	for i, a := range names {
		for _, b := range names[i+1:] {
			if compareNatural(a, b) >= 0 || compareNatural(b, a) <= 0 {
				t.Errorf("%s is not before %s", a, b)
			}
		}
	}
}

func TestAFolderWithoutModelsStandsForItsSubfolders(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, path := range strings.Fields("all/v10/a.stl all/v2/b.obj all/v2/old/c.obj all/v3/x/d.glb all/.git/e.stl all/notes.txt deep/1/2/3/4/f.stl") {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, nil, 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	_ = os.Symlink(".", "all/loop") // where the system allows it
	files, err := Files([]string{"all", "absent.stl"})
	if got, want := filepath.ToSlash(strings.Join(files, " ")), "all/v2/b.obj all/v3/x/d.glb all/v10/a.stl absent.stl"; got != want {
		t.Errorf("got %s, %v, want %s", got, err, want)
	}
	if files, err := Files([]string{"deep"}); err == nil {
		t.Errorf("it went down to %s", files)
	}
}

func TestLabelsTellFilesApart(t *testing.T) {
	got := Labels(strings.Fields("all/v1/scene.gltf all/v2/scene.gltf all/v2/part\x1b.stl"))
	if want := []string{"v1/scene.gltf", "v2/scene.gltf", `part\x1b.stl`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
