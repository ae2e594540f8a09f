//go:build unix

package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

func wantOldOutput(t *testing.T) {
	t.Helper()
	if drafts, _ := filepath.Glob(".termrast*"); drafts != nil || read(t, "out.gif") != "old" {
		t.Errorf("the output changed, or drafts are left: %v", drafts)
	}
}

// A limit on the size of files fails a write halfway, as a full disk does.
func TestFailedWriteLeavesTheOldOutput(t *testing.T) {
	workshop(t)
	write(t, "out.gif", "old")
	r := finish(t, command("/bin/sh", "-c", `ulimit -f 1; exec "$0" render solid.obj --size 96x72 --fps 5 -o out.gif`, binary))
	if r.status != failure || !strings.Contains(r.stderr, "cannot write out.gif") {
		t.Error(r)
	}
	wantOldOutput(t)
}

func TestStandardInputIsAnInputToo(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("/dev/stdin may not be the file itself")
	}
	workshop(t)
	write(t, "model.png", solidOBJ)
	r := finish(t, command("/bin/sh", "-c", `exec "$0" render - -o model.png <model.png`, binary))
	if r.status != failure || read(t, "model.png") != solidOBJ {
		t.Error(r)
	}
}

func TestAnOpenFileIsWrittenToDirectly(t *testing.T) {
	workshop(t)
	picture := succeed(t, "solid.obj --size 8x8 -o -")
	for output, before := range map[string]string{"/dev/stdout >out": "", "/dev/fd/3 3>>out": "old"} {
		write(t, "out", "old")
		r := finish(t, command("/bin/sh", "-c", `exec "$0" render solid.obj --size 8x8 -o `+output, binary))
		if r.status != success || read(t, "out") != before+picture {
			t.Errorf("%s: %v", output, r)
		}
	}
}

func TestSignalsEndAnExport(t *testing.T) {
	workshop(t)
	write(t, "out.gif", "old")
	for _, sig := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		cmd := command(binary, "render", "bare.obj", "--duration=200", "-o", "out.gif")
		warnings, err := cmd.StderrPipe()
		if err != nil || cmd.Start() != nil {
			t.Fatal("cannot start")
		}
		if _, err := warnings.Read(make([]byte, 1)); err != nil { // the model has been read
			t.Fatal(err)
		}
		if err := cmd.Process.Signal(sig); err != nil {
			t.Fatal(err)
		}
		if err := cmd.Wait(); cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() != sig {
			t.Errorf("after %v it ended with %v", sig, err)
		}
		wantOldOutput(t)
	}
}

func TestClosedPipeEndsQuietly(t *testing.T) {
	workshop(t)
	// The sheet has a row for each file, and must stop before the broken one.
	for _, line := range []string{
		"solid.obj", "solid.obj -o - --size 8x8", "render parts broken.obj --size 20x40", "info parts", "info --json parts", "doctor",
	} {
		reader, writer, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		reader.Close()
		var stderr strings.Builder
		cmd := command(binary, strings.Fields(line)...)
		cmd.Stdout, cmd.Stderr = writer, &stderr
		if err := cmd.Run(); cmd.ProcessState == nil || cmd.ProcessState.ExitCode() > 0 || stderr.Len() > 0 {
			t.Errorf("termrast %s: %v, %q", line, err, &stderr)
		}
		writer.Close()
	}
}
