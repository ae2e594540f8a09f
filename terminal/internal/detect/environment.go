package detect

import (
	"cmp"
	"runtime"
	"strconv"
	"strings"

	"github.com/gdamore/tcell/v2/terminfo"

	"example.com/termrast/terminal/cells"
)

// Environment is what the environment variables say about the terminal.
type Environment struct {
	// TmuxPane is the pane to ask the tmux server about, or empty.
	TmuxPane string
	// Remote reports a session over SSH.
	Remote bool

	term, program, colorTerm, locale, palette string
	noColor, gnuScreen                        bool
}

// ReadEnvironment reads the variables through get.
func ReadEnvironment(get func(string) string) Environment {
	env := Environment{
		term:      get("TERM"),
		program:   get("TERM_PROGRAM"),
		colorTerm: get("COLORTERM"),
		locale:    cmp.Or(get("LC_ALL"), get("LC_CTYPE"), get("LANG")),
		palette:   get("COLORFGBG"),
		noColor:   get("NO_COLOR") != "",
		Remote:    get("SSH_CONNECTION") != "",
	}
	if get("TMUX") != "" {
		env.TmuxPane = get("TMUX_PANE")
	} else {
		env.gnuScreen = get("STY") != "" && family(env.term) == "screen"
	}
	return env
}

// family returns TERM without its variant: "screen" for "screen.xterm-256color".
func family(term string) string {
	if i := strings.IndexAny(term, "-."); i >= 0 {
		return term[:i]
	}
	return term
}

// Dumb reports a terminal that obeys no control sequence.
func (e Environment) Dumb() bool { return e.term == "dumb" }

// Hardware reports a DEC terminal, or a program that poses as one.
func (e Environment) Hardware() bool {
	_, err := strconv.Atoi(strings.TrimPrefix(family(e.term), "vt"))
	return err == nil
}

// Primitive reports a terminal that may print, or choke on, the sequences that xterm added.
func (e Environment) Primitive() bool {
	return e.Hardware() || profileOfTerm(e.term).primitive
}

// colors returns the range that TERM promises.
func (e Environment) colors() (cells.Colors, string) {
	known, reason := profileOfTerm(e.term), "TERM is "+strconv.Quote(e.term)
	switch {
	case e.Dumb() || e.Hardware() || strings.HasSuffix(e.term, "-mono") || strings.HasSuffix(e.term, "-m"):
		return cells.NoColor, reason
	case e.term == "" && runtime.GOOS == "windows":
		return cells.FullColor, "the Windows console has it"
	case strings.HasSuffix(e.term, "-direct") || known.colors == cells.FullColor:
		return cells.FullColor, reason
	case strings.Contains(e.term, "256color"):
		return cells.Colors256, reason
	case known.primitive || family(e.term) == "screen": // GNU screen adds its terminal's name, as in screen.xterm
		return known.colors, reason
	}
	entry, err := terminfo.LookupTerminfo(e.term)
	switch {
	case err != nil || entry.Colors >= 256:
		return cells.Colors256, reason + ", and most have 256"
	case entry.Colors >= 16:
		return cells.Colors16, reason
	}
	return cmp.Or(known.colors, cells.Colors8), reason
}

func (e Environment) fullColorTerm() bool {
	return e.colorTerm == "truecolor" || e.colorTerm == "24bit"
}

func (e Environment) unicode() (bool, string) {
	switch {
	case e.Dumb() || e.Hardware():
		return false, "TERM is " + strconv.Quote(e.term)
	case e.locale == "":
		return true, "no locale is set, and nearly every terminal reads UTF-8"
	}
	return strings.Contains(strings.ReplaceAll(strings.ToLower(e.locale), "-", ""), "utf8"), "the locale is " + e.locale
}

// lightPalette reports whether COLORFGBG ends in white or light grey.
func (e Environment) lightPalette() bool {
	return strings.HasSuffix(e.palette, ";7") || strings.HasSuffix(e.palette, ";15")
}
