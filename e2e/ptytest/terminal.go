package ptytest

import (
	"cmp"
	"io"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
	"golang.org/x/term"
)

// Options describes the terminal. The zero value is 80×24, has truecolor and UTF-8, and answers at once.
type Options struct {
	Columns, Rows int
	Profile       *Profile
	// Env is added to an environment that has TERM=xterm-256color and LANG=C.UTF-8.
	Env []string
	Dir string
	// Stdin and Stdout replace the terminal as the program's standard input or output.
	Stdin  io.Reader
	Stdout io.Writer
	// Typed is input that already waits when the program starts.
	Typed string
	// Latency delays every answer.
	Latency time.Duration
	// BytesPerSecond is the rate at which output is read. 0 is no limit.
	BytesPerSecond int
}

// Terminal is a running program and its screen. Its methods fail the test rather than return errors.
type Terminal struct {
	t       testing.TB
	command *exec.Cmd
	master  *os.File
	initial *term.State
	exited  chan struct{}
	drained chan struct{}

	mutex    sync.Mutex
	emulator *vt.Emulator
	output   []byte
	lastRead time.Time
	modes    map[ansi.Mode]bool
	title    string
	whole    Screen // as it was when a synchronized update began
}

type answer struct {
	text string
	due  time.Time
}

// Start runs a program in a new terminal. The end of the test ends it.
func Start(t testing.TB, options Options, program string, arguments ...string) *Terminal {
	t.Helper()
	columns, rows := cmp.Or(options.Columns, 80), cmp.Or(options.Rows, 24)
	p := &Terminal{
		t: t, command: exec.Command(program, arguments...), emulator: vt.NewEmulator(columns, rows),
		exited: make(chan struct{}), drained: make(chan struct{}), modes: map[ansi.Mode]bool{},
	}
	master, slave := openPty(t, p.command)
	defer slave.Close()
	p.master = master
	p.control(func(fd int) error { return setSize(fd, columns, rows) })
	p.initial = p.state()
	p.Send(options.Typed)
	p.command.Dir, p.command.Env = options.Dir, append(cleanEnvironment(), options.Env...)
	p.command.Stdin = cmp.Or(options.Stdin, io.Reader(slave))
	p.command.Stdout, p.command.Stderr = cmp.Or(options.Stdout, io.Writer(slave)), slave
	p.command.WaitDelay = time.Second
	if err := p.command.Start(); err != nil {
		t.Fatal(err)
	}
	p.emulate(options)
	go func() {
		_ = p.command.Wait() // Wait reports the status
		close(p.exited)
	}()
	t.Cleanup(func() {
		_ = p.command.Process.Kill() // it may have ended
		p.HangUp()
		<-p.exited
		<-p.drained
	})
	return p
}

func cleanEnvironment() []string {
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return slices.ContainsFunc(strings.Fields("TERM TMUX STY= COLOR NO_COLOR LC_ LANG SSH_ FZF_ COLUMNS LINES"),
			func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
	})
	return append(env, "TERM=xterm-256color", "LANG=C.UTF-8")
}

func (p *Terminal) emulate(options Options) {
	answers := make(chan answer, 4096)
	cmp.Or(options.Profile, Text).install(p.emulator, func(text string) {
		answers <- answer{text, time.Now().Add(options.Latency)}
	})
	p.emulator.SetCallbacks(vt.Callbacks{
		Title: func(title string) { p.title = title },
		EnableMode: func(mode ansi.Mode) {
			if mode == ansi.ModeSynchronizedOutput {
				p.whole = p.snapshot()
			}
			p.modes[mode] = true
		},
		DisableMode: func(mode ansi.Mode) { delete(p.modes, mode) },
	})
	go func() { _, _ = io.Copy(io.Discard, p.emulator) }() // the emulator's own answers
	go func() {
		for a := range answers {
			time.Sleep(time.Until(a.due))
			_, _ = p.master.WriteString(a.text) // the program may have ended
		}
	}()
	go func() {
		defer close(p.drained)
		defer close(answers)
		defer p.emulator.Close()
		p.drain(options.BytesPerSecond)
	}()
}

func (p *Terminal) drain(bytesPerSecond int) {
	buffer := make([]byte, 1<<16)
	if bytesPerSecond > 0 {
		buffer = buffer[:min(bytesPerSecond/200+1, len(buffer))]
	}
	var free time.Time
	for {
		n, err := p.master.Read(buffer)
		if err != nil {
			return
		}
		if bytesPerSecond > 0 {
			if idle := time.Now().Add(-5 * time.Millisecond); free.Before(idle) {
				free = idle
			}
			free = free.Add(time.Duration(n) * time.Second / time.Duration(bytesPerSecond))
			time.Sleep(time.Until(free))
		}
		p.mutex.Lock()
		p.output, p.lastRead = append(p.output, buffer[:n]...), time.Now()
		_, _ = p.emulator.Write(buffer[:n]) // fails only once closed
		p.mutex.Unlock()
	}
}

func (p *Terminal) control(use func(fd int) error) {
	p.t.Helper()
	conn, err := p.master.SyscallConn()
	if err == nil {
		var failure error
		err = conn.Control(func(fd uintptr) { failure = use(int(fd)) })
		err = cmp.Or(err, failure)
	}
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *Terminal) state() (state *term.State) {
	p.t.Helper()
	p.control(func(fd int) (err error) {
		state, err = term.GetState(fd)
		return err
	})
	return state
}

// Wait waits for the program to end and all its output to arrive. It returns the exit status, or −1 after a fatal signal.
func (p *Terminal) Wait() int {
	p.t.Helper()
	for _, done := range []chan struct{}{p.exited, p.drained} {
		select {
		case <-done:
		case <-time.After(Deadline):
			p.t.Fatalf("the program did not end; the screen:\n%s", p.Screen())
		}
	}
	return p.command.ProcessState.ExitCode()
}

// Output returns every byte that the program has written to the terminal.
func (p *Terminal) Output() string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return string(p.output)
}

// CheckRestored fails the test unless the driver's settings and the terminal's modes are as they were at the start.
func (p *Terminal) CheckRestored() {
	p.t.Helper()
	if !reflect.DeepEqual(p.state(), p.initial) {
		p.t.Error("the terminal driver's settings were not restored")
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.emulator.IsAltScreen() || p.emulator.CursorHidden() {
		p.t.Errorf("left with alternate screen %v, cursor hidden %v", p.emulator.IsAltScreen(), p.emulator.CursorHidden())
	}
	for mode := range p.modes {
		if mode != ansi.ModeAutoWrap && mode != ansi.ModeTextCursorEnable {
			p.t.Errorf("mode %d was left on", mode.Mode())
		}
	}
}
