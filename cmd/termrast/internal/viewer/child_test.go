//go:build unix

package viewer

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"example.com/termrast/cmd/termrast/internal/stage"
	"example.com/termrast/e2e/ptytest"
	"example.com/termrast/format"
)

// childRole makes the test binary a viewer, so that it is built as the tests are, with -race say, and can be given a stand-in.
const childRole = "VIEWER_TEST_ROLE"

func TestMain(m *testing.M) {
	switch os.Getenv(childRole) {
	case "":
		os.Exit(m.Run())
	case "soak":
		soakedViewer()
	case "panic":
		panickingViewer()
	case "slow load":
		slowLoadingViewer()
	case "slow refinement":
		slowRefiningViewer()
	}
}

func (f folder) startChild(role string) session {
	self, err := filepath.Abs(os.Args[0])
	f.must(err)
	options := ptytest.Options{Dir: f.dir, Env: []string{childRole + "=" + role, "GORACE=halt_on_error=1"}}
	return session{Terminal: ptytest.Start(f.t, options, self), t: f.t}
}

func runChild(v *viewer) {
	if err := v.run(context.Background()); err != nil {
		panic(err)
	}
}

// panickingViewer fails on its second load.
func panickingViewer() {
	loads := 0
	runChild(newViewer([]string{"cube.obj"}, func(ctx context.Context, path string, progress func(float64)) (*format.File, error) {
		if loads++; loads > 1 {
			panic("in a reader")
		}
		return stage.Read(ctx, path, progress)
	}, Options{}))
}

// slowLoadingViewer's load is at 25% until the file "further" exists, and then at 75%. It ends only once that has been cancelled.
func slowLoadingViewer() {
	cancelled := make(chan struct{})
	runChild(newViewer([]string{"cube.obj"}, func(ctx context.Context, _ string, progress func(float64)) (*format.File, error) {
		progress(0.25)
		until(func() bool { return exists("further") })
		progress(0.75)
		<-ctx.Done()
		close(cancelled)
		return nil, ctx.Err()
	}, Options{}))
	<-cancelled
}

// slowRefiningViewer's first refinement makes the file "refining", and stalls in the rasterizer until it is interrupted.
func slowRefiningViewer() {
	v := newViewer([]string{"cube.obj"}, stage.Read, Options{})
	interrupted := v.painter.interrupted
	stall := sync.OnceFunc(func() {
		_ = os.WriteFile("refining", nil, 0o644) // the test waits for it
		until(interrupted)
	})
	v.painter.interrupted = func() bool {
		stall()
		return interrupted()
	}
	runChild(v)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// until polls a condition, and reports whether it was met in the time that any test is given.
func until(met func() bool) bool {
	for end := time.Now().Add(ptytest.Deadline); !met(); time.Sleep(time.Millisecond) {
		if time.Now().After(end) {
			return false
		}
	}
	return true
}
