//go:build unix

package export

import (
	"context"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantFiles checks the name and content of every regular file in and below the working folder.
func wantFiles(t *testing.T, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	must(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			data, _ := os.ReadFile(path)
			got[path] = string(data)
		}
		return err
	}))
	if !maps.Equal(got, want) {
		t.Errorf("the files are %q, want %q", got, want)
	}
}

func TestReplaceKeepsModeAndLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.MkdirAll("deep/er", 0o777))
	must(t, os.WriteFile("deep/old.png", []byte("old"), 0o600))
	must(t, os.Chmod("deep/old.png", 0o662))
	must(t, os.Symlink("deep/er", "shortcut"))
	must(t, os.Symlink("../old.png", "deep/er/link.png"))
	must(t, os.Symlink("deep/new.png", "dangling.png"))
	must(t, Replace(t.Context(), "shortcut/link.png", []byte("one")))
	must(t, Replace(t.Context(), "dangling.png", []byte("two")))
	wantFiles(t, map[string]string{"deep/old.png": "one", "deep/new.png": "two"})
	if info, err := os.Stat("deep/old.png"); err != nil || info.Mode() != 0o662 {
		t.Errorf("the mode changed: %v, %v", info.Mode(), err)
	}
}

func TestReplaceWritesIntoAPipe(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, syscall.Mkfifo("pipe", 0o600))
	pipe, err := os.OpenFile("pipe", os.O_RDONLY|syscall.O_NONBLOCK, 0)
	must(t, err)
	defer pipe.Close()
	must(t, Replace(t.Context(), "pipe", []byte("data")))
	if got, err := io.ReadAll(pipe); string(got) != "data" {
		t.Errorf("read %q, %v", got, err)
	}
	wantFiles(t, nil)
}

func TestInterruptedReplaceLeavesTheOldFile(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("a.png", []byte("old"), 0o666))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Replace(ctx, "a.png", []byte("new")); err == nil {
		t.Error("no error")
	}
	wantFiles(t, map[string]string{"a.png": "old"})
}

func TestCheckOutputKnowsAnInputByAnyName(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Mkdir("dir", 0o777))
	must(t, os.WriteFile("skin.png", nil, 0o666))
	must(t, os.WriteFile("other.png", nil, 0o666))
	must(t, os.Symlink("skin.png", "soft.png"))
	must(t, os.Link("skin.png", "hard.png"))
	for path, want := range map[string]string{
		"dir/../skin.png": "inputs", "soft.png": "inputs", "hard.png": "inputs", "dir": "folder", "absent/a.png": "no such",
	} {
		if err := CheckOutput(path, "missing.mtl", "skin.png"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
	must(t, CheckOutput("other.png", "skin.png"))
	must(t, CheckOutput("dir/new.png", "skin.png"))
}

func TestCheckOutputTriesTheFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Symlink("absent/a.png", "link.png"))
	must(t, os.Mkdir("locked", 0o555))
	if CheckOutput("link.png") == nil {
		t.Error("a link into a missing folder passed")
	}
	if CheckOutput("locked/a.png") == nil && os.Getuid() != 0 {
		t.Error("a read-only folder passed")
	}
	must(t, CheckOutput("new.png"))
	wantFiles(t, nil)
}

func TestSaveNewOverwritesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("shot-1.png", []byte("old"), 0o666))
	must(t, os.Symlink("elsewhere", "shot-2.png"))
	if path, err := SaveNew("shot", []byte("new")); path != "shot-3.png" || err != nil {
		t.Errorf("saved to %s, %v", path, err)
	}
	wantFiles(t, map[string]string{"shot-1.png": "old", "shot-3.png": "new"})
}
