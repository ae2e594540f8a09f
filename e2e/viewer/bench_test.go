//go:build unix

package viewer_test

import (
	"bytes"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/creack/pty"

	"example.com/termrast/e2e/ptytest"
	"example.com/termrast/scene"
)

// bareTerminal reads a program's output without emulating a screen, which would take longer than a frame does.
type bareTerminal struct {
	b      *testing.B
	master *os.File
	chunks chan []byte
}

func startBare(b *testing.B, columns, rows uint16, args ...string) bareTerminal {
	command := exec.Command(ptytest.Termrast(b), args...)
	command.Env = []string{"TERM=xterm-256color", "COLORTERM=truecolor", "LANG=C.UTF-8"}
	master, err := pty.StartWithSize(command, &pty.Winsize{Cols: columns, Rows: rows})
	if err != nil {
		b.Fatal(err)
	}
	t := bareTerminal{b, master, make(chan []byte, 1<<12)}
	b.Cleanup(func() {
		_ = command.Process.Kill() // it may have ended
		_ = command.Wait()
		master.Close()
	})
	go func() {
		for buffer := make([]byte, 1<<16); ; {
			n, err := master.Read(buffer)
			if err != nil {
				return
			}
			t.chunks <- bytes.Clone(buffer[:n])
			_, _ = master.Write(bytes.Repeat([]byte("\x1b[?62;22c"), bytes.Count(buffer[:n], []byte("\x1b[c")))) // it may have ended
		}
	}()
	return t
}

// readUntil reads until the text has come.
func (t bareTerminal) readUntil(text string) {
	for tail := []byte{}; !bytes.Contains(tail, []byte(text)); {
		select {
		case chunk := <-t.chunks:
			tail = append(tail[max(len(tail)-len(text), 0):], chunk...)
		case <-time.After(ptytest.Deadline):
			t.b.Fatalf("%q never came", text)
		}
	}
}

// readUntilQuiet reads until there is a pause.
func (t bareTerminal) readUntilQuiet(pause time.Duration) {
	for {
		select {
		case <-t.chunks:
		case <-time.After(pause):
			return
		}
	}
}

// BenchmarkKeyToFrame gives the median time from a key that turns the model to
// the status line at the end of the first frame that answers it.
func BenchmarkKeyToFrame(b *testing.B) {
	for _, c := range []struct {
		name          string
		segments      int
		columns, rows uint16
	}{{"small/4k-triangles/80x24", 64, 80, 24}, {"small/4k-triangles/200x50", 64, 200, 50}, {"large/1m-triangles/200x50", 1000, 200, 50}} {
		b.Run(c.name, func(b *testing.B) {
			f := newFolder(b)
			f.write("torus.obj", obj(scene.Torus(10, 4, c.segments)))
			t := startBare(b, c.columns, c.rows, f.path("torus.obj"), "--up=z")
			t.readUntil("triangles")
			var times []time.Duration
			for b.Loop() {
				t.readUntilQuiet(150 * time.Millisecond)
				next := [...][2]string{{"7", "top"}, {"3", "right"}}[len(times)%2]
				pressed := time.Now()
				if _, err := t.master.WriteString(next[0]); err != nil {
					b.Fatal(err)
				}
				t.readUntil(next[1])
				times = append(times, time.Since(pressed))
			}
			slices.Sort(times)
			b.ReportMetric(float64(times[len(times)/2]), "ns/op")
		})
	}
}
