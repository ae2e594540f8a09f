//go:build unix

package command_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"example.com/termrast/e2e/ptytest"
)

// previewInRanger runs the manual's recipe on a model. It returns the text, the cached picture and the exit status.
func previewInRanger(t *testing.T, model, images string) (text, picture []byte, status int) {
	t.Helper()
	manual, err := os.ReadFile("../../docs/terminals.md")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a.obj"), []byte(model), 0o600); err != nil {
		t.Fatal(err)
	}
	recipe := regexp.MustCompile("(?s)### ranger.*?```sh\n(.*?)```").FindSubmatch(manual)[1]
	cmd := exec.CommandContext(t.Context(), "sh", "-c", `termrast() { "$PROGRAM" "$@"; }; case obj in `+string(recipe)+"esac")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "PROGRAM="+ptytest.Termrast(t), "LC_ALL=C.UTF-8",
		"FILE_PATH=a.obj", "PV_WIDTH=40", "PV_HEIGHT=20", "IMAGE_CACHE_PATH=cache.jpg", "PV_IMAGE_ENABLED="+images)
	text, _ = cmd.Output()                                    // the status tells
	picture, _ = os.ReadFile(filepath.Join(dir, "cache.jpg")) // there may be none
	return text, picture, cmd.ProcessState.ExitCode()
}

func TestRangerGetsAnImageOrElseTheError(t *testing.T) {
	const showImage = 6
	if text, picture, status := previewInRanger(t, solidOBJ, "True"); status != showImage || !bytes.HasPrefix(picture, []byte("\x89PNG")) {
		t.Errorf("status %d, picture %.8q, text %q", status, picture, text)
	}
	if text, picture, status := previewInRanger(t, "", "True"); status != success || picture != nil || !bytes.Contains(text, []byte("empty")) {
		t.Errorf("an empty model gives status %d, picture %.8q, text %q", status, picture, text)
	}
}

// Cells with two colours would soon use up ranger's 256 pairs.
func TestRangerGetsOneColorInACell(t *testing.T) {
	if text, _, _ := previewInRanger(t, solidOBJ, "False"); !bytes.Contains(text, []byte("38;5;")) || bytes.Contains(text, []byte("48;5;")) {
		t.Errorf("the preview is %.300q", text)
	}
}
