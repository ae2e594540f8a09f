package terminal

import (
	"cmp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/gdamore/tcell/v2/terminfo"
)

// environment is what the environment variables say about the terminal.
type environment struct {
	term, program, colorTerm, locale, palette, tmuxPane string
	noColor, gnuScreen, remote                          bool
}

func readEnvironment(get func(string) string) environment {
	env := environment{
		term:      get("TERM"),
		program:   get("TERM_PROGRAM"),
		colorTerm: get("COLORTERM"),
		locale:    cmp.Or(get("LC_ALL"), get("LC_CTYPE"), get("LANG")),
		palette:   get("COLORFGBG"),
		noColor:   get("NO_COLOR") != "",
		remote:    get("SSH_CONNECTION") != "",
	}
	if get("TMUX") != "" {
		env.tmuxPane = get("TMUX_PANE")
	} else {
		env.gnuScreen = get("STY") != "" && env.family() == "screen"
	}
	return env
}

// family returns TERM without its variant: "screen" for "screen.xterm-256color".
func (e environment) family() string {
	if i := strings.IndexAny(e.term, "-."); i >= 0 {
		return e.term[:i]
	}
	return e.term
}

func (e environment) dumb() bool { return e.term == "dumb" }

// hardware reports a DEC terminal, or a program that poses as one.
func (e environment) hardware() bool {
	_, err := strconv.Atoi(strings.TrimPrefix(e.family(), "vt"))
	return err == nil
}

// primitive reports a terminal that may print, or choke on, the sequences that xterm added.
func (e environment) primitive() bool {
	return e.hardware() || slices.Contains([]string{"linux", "ansi", "cons25", "sun", "dumb"}, e.family())
}

// colors returns the range that TERM promises.
func (e environment) colors() (Colors, string) {
	reason := "TERM is " + strconv.Quote(e.term)
	switch {
	case e.dumb() || e.hardware() || strings.HasSuffix(e.term, "-mono") || strings.HasSuffix(e.term, "-m"):
		return NoColor, reason
	case e.term == "" && runtime.GOOS == "windows":
		return FullColor, "the Windows console has it"
	case strings.HasSuffix(e.term, "-direct") || slices.Contains(
		[]string{"xterm-kitty", "xterm-ghostty", "alacritty", "foot", "wezterm", "contour", "rio", "mlterm"}, e.term):
		return FullColor, reason
	case strings.Contains(e.term, "256color"):
		return Colors256, reason
	case e.primitive():
		// The Linux console shows bright backgrounds as plain ones, and stays bold after a bright foreground.
		return Colors8, reason
	}
	entry, err := terminfo.LookupTerminfo(e.term)
	switch {
	case err != nil || entry.Colors >= 256:
		return Colors256, reason + ", and nearly every terminal has 256"
	case entry.Colors >= 16 || slices.Contains([]string{"xterm", "screen", "tmux", "rxvt"}, e.family()): // terminfo undersells these
		return Colors16, reason
	}
	return Colors8, reason
}

func (e environment) unicode() (bool, string) {
	switch {
	case e.dumb() || e.hardware():
		return false, "TERM is " + strconv.Quote(e.term)
	case e.locale == "":
		return true, "no locale is set, and nearly every terminal reads UTF-8"
	}
	return strings.Contains(strings.ReplaceAll(strings.ToLower(e.locale), "-", ""), "utf8"), "the locale is " + e.locale
}

// lightPalette reports whether COLORFGBG ends in white or light grey.
func (e environment) lightPalette() bool {
	return strings.HasSuffix(e.palette, ";7") || strings.HasSuffix(e.palette, ";15")
}
