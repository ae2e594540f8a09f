package terminal_test

import (
	"context"
	"errors"
	"fmt"
	"image/color"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/termrast/e2e/ptytest"
	"example.com/termrast/framebuffer"
	"example.com/termrast/terminal"
	"example.com/termrast/terminal/cells"
)

// The tests run their own binary as the program under test. This variable names what it does.
const programVariable = "TEST_PROGRAM"

func TestMain(m *testing.M) {
	var err error
	switch program := os.Getenv(programVariable); program {
	case "":
		os.Exit(m.Run())
	case "still":
		err = runStill()
	case "detect":
		for _, finding := range terminal.Detect(os.Stdout).Findings {
			fmt.Printf("%s=%s: %s\n", finding.Name, finding.Value, finding.Reason)
		}
	default:
		err = runApp(program)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func self(t testing.TB) string {
	t.Helper()
	path, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func start(t testing.TB, program string, options ptytest.Options, arguments ...string) *ptytest.Terminal {
	t.Helper()
	options.Env = append(options.Env, programVariable+"="+program)
	return ptytest.Start(t, options, self(t), arguments...)
}

// shell runs a script in which $PROGRAM is the program.
func shell(t testing.TB, program string, options ptytest.Options, arguments ...string) *ptytest.Terminal {
	t.Helper()
	options.Env = append(options.Env, programVariable+"="+program, "PROGRAM="+self(t), "PS1=prompt> ", "ENV=")
	return ptytest.Start(t, options, "sh", arguments...)
}

// paint draws a disc whose size and smooth colours depend on turn.
func paint(picture *framebuffer.Buffer, turn int) {
	w, h := picture.Width(), picture.Height()
	for y := range h {
		for x := range w {
			u, v := (float64(x)+0.5)/float64(w)-0.5, (float64(y)+0.5)/float64(h)-0.5
			var c color.RGBA
			if u*u+v*v < 0.25-0.02*float64(turn%5) {
				c = color.RGBA{uint8(int(u*700) + 9*turn), uint8(int(v*500) + 5*turn), uint8(128 + int(u*v*900)), 255}
			}
			picture.SetRGBA(x, y, c)
		}
	}
}

// runStill takes a format as its argument.
func runStill() error {
	var still terminal.Still
	for _, name := range os.Args[1:] {
		if err := still.Format.Set(name); err != nil {
			return err
		}
	}
	return still.Print(os.Stdout, func(f *terminal.Frame) error {
		paint(f.Picture, 0)
		return nil
	})
}

// runApp shows the disc, turns it with the right arrow, and tells what it knows in two status rows.
func runApp(variant string) error {
	var (
		events                 []string
		turn, drawn            int
		help, spinner, turning bool
	)
	app := &terminal.App{Title: "test\x1b]0x\a", StatusRows: 2, CatchSuspend: true}
	app.Key = func(key terminal.Key) bool {
		switch key {
		case terminal.KeyRight:
			turn++
		case "?":
			help = !help
		case "v":
			app.NextFormat()
		case "P":
			panic("in a callback")
		case "G":
			app.Go(func() { panic("on a goroutine") })
		case "E":
			app.Quit(errors.New("asked to fail"))
		case "B":
			time.Sleep(time.Hour)
		case "T": // as if from outside
			_ = exec.Command("sh", "-c", "kill -TSTP $PPID").Start()
		case "S":
			turning = !turning
		case "I":
			spinner = true
		default:
			events = append(events, string(key))
		}
		return false
	}
	app.Mouse = func(m terminal.Mouse) {
		events = append(events, fmt.Sprintf("%d(%g,%g%+g)", m.Action, m.X, m.Y, m.DX))
	}
	switch variant {
	case "fixed":
		app.Width, app.Height = 300, 300
	case "piped":
		app.Go(func() {
			text, _ := io.ReadAll(os.Stdin)
			app.Post(func() { events = append(events, string(text)) })
		})
	}
	app.Update = func(f *terminal.Frame) error {
		if spinner {
			for spinner = false; !app.InputWaiting(); {
				time.Sleep(time.Millisecond)
			}
			f.Text(0, 0, "abandoned", cells.Style{})
			f.Abandon()
			return nil
		}
		if turning {
			turn++
		}
		state := "moving"
		if turn == drawn {
			f.Rest()
			state = "rest"
		} else if !turning {
			f.Again(100 * time.Millisecond)
		}
		drawn = turn
		paint(f.Picture, turn)
		if help {
			f.Text(f.Columns/2-5, f.Rows/2, "some help", cells.Style{})
		}
		f.Text(0, f.Rows-2, fmt.Sprintf("%v %v %dx%d light=%v turn=%d %s",
			f.Format, f.Colors, f.Picture.Width(), f.Picture.Height(), f.Light, turn, state), cells.Style{})
		f.Text(0, f.Rows-1, "["+strings.Join(events, " ")+"]", cells.Style{})
		return nil
	}
	if variant == "context" {
		ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
		defer stop()
		return app.RunContext(ctx)
	}
	if variant == "lingering" {
		app.CatchSuspend = false
		defer time.Sleep(time.Hour)
		defer fmt.Println("returned")
	}
	return app.Run()
}
