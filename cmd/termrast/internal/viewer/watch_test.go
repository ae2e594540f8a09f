package viewer

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/termrast/format"
	"example.com/termrast/scene"
)

func save(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestASaveCancelsALoadThatIsOutOfDate(t *testing.T) {
	t.Parallel()
	model, library := filepath.Join(t.TempDir(), "m"), filepath.Join(t.TempDir(), "library")
	stalled := make(chan struct{}, 8)
	// The model has a cube for each byte of the two files, and takes for ever if one says so.
	read := func(ctx context.Context, _ string, _ format.Options) (*format.File, error) {
		own, _ := os.ReadFile(model)
		included, _ := os.ReadFile(library)
		text := string(own) + string(included)
		if strings.Contains(text, "endless") {
			stalled <- struct{}{}
			<-ctx.Done()
		}
		var cubes []*scene.Mesh
		for range text {
			cubes = append(cubes, scene.Cube(1))
		}
		return &format.File{Scene: scene.New(cubes...), Paths: []string{model, library}}, ctx.Err()
	}
	save(t, model, "endless")
	s := newSession(t, Options{Files: []string{model}, Read: read, Watch: true}).start()
	s.await("the first load", stalled)
	save(t, model, "a")
	s.waitText("12 triangles")
	save(t, library, "endless")
	s.await("the load of the library", stalled)
	save(t, library, "b")
	s.waitText("24 triangles")
	s.quit("q")
}

func TestPicturesComeFromAJobThatSavesFasterThanItsFileLoads(t *testing.T) {
	t.Parallel()
	model := filepath.Join(t.TempDir(), "m")
	read := func(ctx context.Context, _ string, _ format.Options) (*format.File, error) {
		sleep(ctx, firstPatience+2*longestSave)
		return &format.File{Scene: cube()}, ctx.Err()
	}
	save(t, model, "")
	s := newSession(t, Options{Files: []string{model}, Read: read, Watch: true}).start()
	s.waitFor("a picture", func(now shot) bool {
		save(t, model, time.Now().String())
		return strings.Contains(now.text, "12 triangles")
	})
	s.quit("q")
}
