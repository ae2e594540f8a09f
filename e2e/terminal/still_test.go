package terminal_test

import (
	"bytes"
	"image"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"example.com/termrast/e2e/ptytest"
	"example.com/termrast/terminal"
	"example.com/termrast/terminal/cells"
)

var styles = regexp.MustCompile("\x1b\\[[0-9;]*m")

func TestStillLeavesTheCursorBelowItself(t *testing.T) {
	for name, c := range map[string]struct {
		options ptytest.Options
		want    string
	}{
		"glyphs": {ptytest.Options{}, "38;2;"},
		"silent": {ptytest.Options{Profile: ptytest.Silent}, "38;5;"},
		"sixel":  {ptytest.Options{Profile: ptytest.Sixel}, "\x1bP[0-9;]*q"},
		"kitty":  {ptytest.Options{Profile: ptytest.Kitty}, "\x1b_G[^;]*a=T[^;]*C=1"},
		"late":   {ptytest.Options{Profile: ptytest.Kitty, Latency: 150 * time.Millisecond}, "\x1b_G[^;]*a=T"},
		"dumb":   {ptytest.Options{Env: []string{"TERM=dumb"}}, "^[ -~\r\n]+$"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := start(t, "still", c.options)
			if status := p.Wait(); status != 0 {
				t.Fatalf("exit status %d", status)
			}
			p.CheckRestored()
			screen := p.Screen()
			if screen.Cursor != image.Pt(0, 22) {
				t.Errorf("the cursor is at %v", screen.Cursor)
			}
			if !regexp.MustCompile(c.want).MatchString(p.Output()) {
				t.Errorf("the output does not match %q", c.want)
			}
			if c.options.Profile == ptytest.Kitty && screen.Painted() > 0 {
				t.Errorf("glyphs under the picture:\n%s", screen)
			}
		})
	}
}

func TestStillLeavesKeysTypedAheadToTheShell(t *testing.T) {
	t.Parallel()
	p := shell(t, "still", ptytest.Options{Typed: "next command\n"}, "-c", `"$PROGRAM"; read line; echo "<$line>"`)
	p.WaitText("<next command>")
}

func TestStillLeavesKeysTypedAtASilentTerminalToTheShell(t *testing.T) {
	t.Parallel()
	p := shell(t, "still", ptytest.Options{Profile: ptytest.Silent}, "-c", `"$PROGRAM"; echo ready; read a; read b; echo "<$a$b>"`)
	p.WaitFor("the question", func(ptytest.Screen) bool { return strings.Contains(p.Output(), "\x1b[c") })
	p.Send("ls")
	p.WaitText("ready")
	p.Send("\n\n")
	p.WaitText("<ls>")
}

func TestPipeGetsOnlyGlyphsColoursAndNewlines(t *testing.T) {
	t.Parallel()
	var pipe bytes.Buffer
	p := start(t, "still", ptytest.Options{
		Profile: ptytest.Kitty, Stdout: &pipe, Env: []string{"TERM=xterm-kitty", "FZF_PREVIEW_COLUMNS=33", "FZF_PREVIEW_LINES=9"},
	})
	if status := p.Wait(); status != 0 || p.Output() != "" {
		t.Errorf("exit status %d, and the terminal got %q", status, p.Output())
	}
	lines := strings.SplitAfter(styles.ReplaceAllString(pipe.String(), ""), "\n")
	if len(lines) != 9+1 || len([]rune(lines[4])) != 33+1 || strings.Trim(strings.Join(lines, ""), " ▀▄█\n") != "" {
		t.Errorf("got %q", lines)
	}
}

func TestClosedPipeEndsQuietly(t *testing.T) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	r.Close()
	defer w.Close()
	var complaints bytes.Buffer
	command := exec.Command(self(t))
	command.Env, command.Stdout, command.Stderr = append(os.Environ(), programVariable+"=still"), w, &complaints
	if err := command.Run(); err != nil || complaints.Len() > 0 {
		t.Errorf("%v: %s", err, &complaints)
	}
}

func TestPipeHonoursFormatAndColors(t *testing.T) {
	t.Setenv("NO_COLOR", "1")
	t.Setenv("LC_ALL", "C")
	for _, c := range []struct {
		still terminal.Still
		want  string
	}{
		{terminal.Still{}, "^[ -~\n]+$"},
		{terminal.Still{Format: terminal.Braille, Colors: terminal.Colors256}, "38;5;[0-9]+m[⠀-⣿]"},
		{terminal.Still{Format: terminal.Sixel}, "^\x1bP"},
		{terminal.Still{Format: terminal.Kitty}, "\x1b_G"},
	} {
		var pipe bytes.Buffer
		c.still.Columns, c.still.Rows, c.still.StatusRows = 20, 6, 1
		err := c.still.Print(&pipe, func(f *terminal.Frame) error {
			paint(f.Picture, 0)
			f.Text(1, 5, "café\x1b", cells.Style{})
			return nil
		})
		if out := pipe.String(); err != nil || !regexp.MustCompile(c.want).MatchString(out) || !strings.HasSuffix(out, "\n caf?\\x1b\n") {
			t.Errorf("%+v: %v, %q", c.still, err, out)
		}
	}
}

func TestFormatsAndColorsParseTheirOwnNames(t *testing.T) {
	var format terminal.Format
	if err := format.Set("sextant"); err != nil || format != terminal.Sextant || terminal.Kitty.String() != "kitty" {
		t.Errorf("sextant is %v, %v", format, err)
	}
	var colors terminal.Colors
	if err := colors.Set("16"); err != nil || colors != terminal.Colors16 || terminal.NoColor.String() != "none" {
		t.Errorf("16 is %v, %v", colors, err)
	}
	if err := colors.Set("many"); err == nil || !strings.Contains(err.Error(), "auto, full, 256, 16, 8, none") {
		t.Errorf("many gives %v", err)
	}
}
