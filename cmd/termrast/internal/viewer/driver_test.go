package viewer

import (
	"bytes"
	"context"
	"math"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.com/termrast/cmd/termrast/internal/export"
	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/format"
	"example.com/termrast/framebuffer"
	"example.com/termrast/rasterizer"
	"example.com/termrast/scene"
	"example.com/termrast/terminal"
)

func cube() *scene.Scene { return scene.New(scene.Cube(20)) }

func TestASlowLoadShowsProgressAndQuitCancelsIt(t *testing.T) {
	further, cancelled := make(chan struct{}), make(chan struct{})
	read := func(ctx context.Context, _ string, hooks format.Options) (*format.File, error) {
		hooks.Progress(0.25)
		<-further
		hooks.Progress(0.75)
		<-ctx.Done()
		close(cancelled)
		return nil, ctx.Err()
	}
	s := newSession(t, Options{Files: []string{"cube.obj"}, Read: read}).start()
	s.waitText("cube.obj  loading 25%")
	close(further)
	s.waitText("loading 75%")
	if outcome := s.quit("q"); outcome.Messages != nil {
		t.Errorf("it says %q", outcome.Messages)
	}
	s.await("the load to be cancelled", cancelled)
}

func TestQuitDoesNotWaitForWorkThatNeverEnds(t *testing.T) {
	for _, key := range []string{"q", "\x03"} {
		s := newSession(t, showing(cube())).start()
		s.waitText("12 triangles")
		stuck := make(chan struct{})
		s.viewer.post(func() {
			defer s.viewer.busy("picking")()
			<-stuck
		})
		s.waitText("model  picking...")
		s.quit(key)
		close(stuck)
	}
}

func TestKeysTypedDuringSlowWorkActAfterIt(t *testing.T) {
	s := newSession(t, showing(cube())).start()
	s.waitText("w wire")
	stuck := make(chan struct{})
	s.viewer.post(func() { <-stuck })
	s.waitText("working...")
	s.press("w")
	close(stuck)
	s.waitText("w fill")
	if view := s.quit("Q").View; view == nil || view.Mode != rasterizer.Wire {
		t.Errorf("the view is %+v", view)
	}
}

func TestPickingIsPreparedOnlyOnceItIsLikely(t *testing.T) {
	screen := terminal.Screen{Columns: 80, Rows: 24, PictureRows: 23, Width: 80, Height: 46, PixelAspect: 1}
	for keys, want := range map[string]bool{"w": false, "d": true} {
		v := newViewer(showing(cube()),
			host{spawn: func(f func()) { f() }, post: func(func()) {}, eventWaiting: func() bool { return false }})
		v.ctx = t.Context()
		v.open(0)
		v.catchUp(screen)
		v.key(terminal.Key(keys))
		for range 10 { // it takes a few frames to come to rest
			v.drawFrame(&frame{Screen: screen, movingWidth: screen.Width, movingHeight: screen.Height})
		}
		if v.prepared != want {
			t.Errorf("after %s, prepared is %t", keys, v.prepared)
		}
	}
}

func TestAKeyInterruptsARefinementWhichThenStartsAgain(t *testing.T) {
	s := newSession(t, showing(cube()))
	refining, eventWaiting := make(chan struct{}), s.viewer.eventWaiting
	var keyed atomic.Bool
	// The first refinement stalls in the rasterizer until the key has come.
	stall := sync.OnceFunc(func() {
		close(refining)
		for !keyed.Load() || !eventWaiting() {
			time.Sleep(time.Millisecond)
		}
	})
	s.viewer.eventWaiting = func() bool {
		stall()
		return eventWaiting()
	}
	s.start().await("a refinement that asks whether to give way", refining)
	quick := s.waitText("12 triangles")

	vp, err := viewport.New("", &format.File{Scene: cube()}, viewport.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	refined := framebuffer.New(80, 46)
	vp.Backdrop = viewport.TerminalBackdrop(false, false)
	export.Still(refined, vp)

	s.press("b") // it changes nothing in the picture
	keyed.Store(true)
	if now := s.waitText("same camera"); !bytes.Equal(now.pixels, quick.pixels) && !bytes.Equal(now.pixels, refined.Pix) {
		t.Error("a part of the refinement shows")
	}
	s.waitFor("the refined picture", func(now shot) bool { return bytes.Equal(now.pixels, refined.Pix) })
}

func TestAPanicInAReaderRestoresTheTerminal(t *testing.T) {
	const child = "VIEWER_TEST_PANIC"
	if os.Getenv(child) != "" {
		options := showing(cube())
		read, loads := options.Read, 0
		options.Read = func(ctx context.Context, path string, hooks format.Options) (*format.File, error) {
			loads++
			if loads > 1 {
				panic("in a reader")
			}
			return read(ctx, path, hooks)
		}
		s := newSession(t, options)
		s.tty.Writer = os.Stderr
		s.start().waitText("12 triangles")
		s.press("R")
		s.await("the panic", nil)
	}
	cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), child+"=1")
	output, _ := cmd.CombinedOutput() // it must fail
	before, _, panicked := strings.Cut(string(output), "panic: in a reader")
	const leaveAlternateScreen = "\x1b[?1049l"
	if !panicked || !strings.Contains(before, leaveAlternateScreen) || cmd.ProcessState.ExitCode() != 2 {
		t.Errorf("status %d after %q", cmd.ProcessState.ExitCode(), output[max(len(output)-3000, 0):])
	}
}

func TestAPreviewIsShownUntilTheTexturesCome(t *testing.T) {
	decoded := make(chan struct{})
	read := func(ctx context.Context, _ string, hooks format.Options) (*format.File, error) {
		hooks.Preview(scene.New(scene.Cube(1)))
		select {
		case <-decoded:
		case <-ctx.Done():
		}
		return &format.File{Scene: scene.New(scene.Cube(1), scene.Cube(0.5))}, nil
	}
	s := newSession(t, Options{Files: []string{"a"}, Read: read}).start()
	s.waitText("12 triangles")
	s.press("7s")
	s.waitText("still loading")
	close(decoded)
	s.press("x")
	s.waitText("24 triangles")
	if view := s.quit("Q").View; view.Eye.Y < 100*math.Abs(view.Eye.Z) {
		t.Errorf("the camera has left the top for %v", view.Eye)
	}
}
