package detect

import (
	"slices"
	"strconv"
	"strings"

	"example.com/termrast/terminal/cells"
)

// Quirks are the ways of a terminal that pictures must allow for. No query reveals them.
type Quirks struct {
	// GlyphsInMotion says that real pixels are sent only at rest, since each picture may cost memory for good.
	GlyphsInMotion bool
	// WholeFrames says that each picture must cover all of the last. The terminal keeps a picture
	// as tiles in its cells, and those need not be a whole number of pixels wide or high.
	WholeFrames bool
	// LooseGlyphs says that block glyphs come from a font, and may not fit their cells.
	LooseGlyphs bool
}

// profile is what is known of a terminal, and how to recognise it.
type profile struct {
	title string

	name    string   // how its reply to XTVERSION starts
	program string   // TERM_PROGRAM, which counts only if it gives no name
	models  []string // how the parameters of its reply to DA2 start
	since   []int    // the first version that this row is for, in the numbers of that name or reply
	terms   []string // values of TERM, with or without a variant

	Quirks
	colors        cells.Colors
	primitive     bool // it may print, or choke on, the sequences that xterm added
	printsStrings bool // it shows DCS and APC strings in place of obeying them
	holdsEscape   bool // while it reports the mouse, it keeps back the Esc key until the next byte
	placeholders  bool // it has kitty's Unicode placeholders, the only pictures that tmux can move and hide
	brokenSixel   bool // it lists sixel, but may not show it
	keepsSixel    bool // erasing cells leaves a sixel picture, so tmux cannot remove one
	brokenKitty   bool // it accepts the test picture, but may not show ours
}

// profiles holds all that is known of particular terminals. The first row that matches applies.
var profiles = []profile{
	{title: "kitty", name: "kitty(", since: []int{0, 28}, terms: []string{"xterm-kitty"}, colors: cells.FullColor, placeholders: true},
	{title: "Ghostty", name: "ghostty", terms: []string{"xterm-ghostty"}, colors: cells.FullColor, placeholders: true},

	// iTerm2 never frees the texture of a kitty picture (KittyImageRenderer.swift). Before 3.6.7 it drops
	// a picture that has no id, and before 3.6.3 one that comes in chunks (KittyImageController.swift).
	{title: "iTerm2", name: "iTerm2 ", since: []int{3, 6, 7}, Quirks: Quirks{GlyphsInMotion: true}},
	{title: "iTerm2 before 3.6.7", name: "iTerm2 ", program: "iTerm.app", Quirks: Quirks{GlyphsInMotion: true}, brokenKitty: true},

	// zellij passes pictures on to a terminal that it does not name, which may be iTerm2 or xterm.
	// Before 0.45 it lists sixel whether or not that terminal has it (grid.rs).
	{title: "zellij", name: "Zellij(", since: []int{4500}, Quirks: Quirks{GlyphsInMotion: true, LooseGlyphs: true}},
	{title: "zellij before 0.45", name: "Zellij(", Quirks: Quirks{LooseGlyphs: true}, brokenSixel: true, brokenKitty: true},

	// Konsole removes the pictures in erased cells only from 26.08 (Screen.cpp).
	{title: "Konsole", name: "Konsole ", since: []int{26, 8}},
	{title: "Konsole before 26.08", name: "Konsole ", keepsSixel: true},

	// xterm.js, the terminal of VS Code, shows a grey tile in each cell of a deleted picture (ImageStorage.ts). 6.0 gives no name.
	{title: "xterm.js", name: "xterm.js(", models: []string{"0;276;"}, Quirks: Quirks{WholeFrames: true}},
	{title: "xterm", name: "XTerm(", Quirks: Quirks{LooseGlyphs: true}},
	{title: "VTE", models: []string{"61;", "65;"}, since: []int{3600}, colors: cells.FullColor},

	// GNU screen takes such strings for a title, and garbles 24-bit colour.
	// From 4.7 it waits for the rest of a mouse report after any escape, and only from 5.0 with a timeout (display.c).
	{title: "GNU screen", models: []string{"83;"}, since: []int{50000}, colors: cells.Colors256, printsStrings: true},
	{title: "GNU screen before 5", models: []string{"83;"}, since: []int{40700}, colors: cells.Colors256, printsStrings: true, holdsEscape: true},
	{title: "GNU screen before 4.7", models: []string{"83;"}, since: []int{40200}, colors: cells.Colors256, printsStrings: true},
	{title: "GNU screen before 4.2", models: []string{"83;"}, printsStrings: true},
	{title: "Terminal.app", program: "Apple_Terminal", printsStrings: true},

	{terms: []string{"alacritty", "foot", "wezterm", "contour", "rio", "mlterm"}, colors: cells.FullColor},
	// terminfo gives these 8 colours.
	{terms: []string{"xterm", "screen", "tmux", "rxvt"}, colors: cells.Colors16},
	// The Linux console shows bright backgrounds as plain ones, and stays bold after a bright foreground.
	{terms: []string{"linux", "ansi", "cons25", "sun", "dumb"}, colors: cells.Colors8, primitive: true},
}

// findProfile returns the first row that matches, or the zero profile.
func findProfile(matches func(profile) bool) profile {
	if i := slices.IndexFunc(profiles, matches); i >= 0 {
		return profiles[i]
	}
	return profile{}
}

// profileOfTerm returns the row for a value of TERM. Many terminals share one, so it tells of colours and little else.
func profileOfTerm(term string) profile {
	return findProfile(func(p profile) bool { return slices.Contains(p.terms, term) || slices.Contains(p.terms, family(term)) })
}

// profileOf returns the row for a terminal's name, DA2 parameters and TERM_PROGRAM. Any of them may be empty.
func profileOf(name, model, program string) profile {
	return findProfile(func(p profile) bool {
		switch {
		case p.name != "" && strings.HasPrefix(name, p.name):
			return slices.Compare(numbersIn(name[len(p.name):]), p.since) >= 0
		case slices.ContainsFunc(p.models, func(prefix string) bool { return strings.HasPrefix(model, prefix) }):
			return slices.Compare(numbersIn(model)[1:], p.since) >= 0
		}
		return name == "" && program != "" && program == p.program
	})
}

func numbersIn(text string) (numbers []int) {
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return r < '0' || r > '9' }) {
		n, _ := strconv.Atoi(field) // too many digits give the largest int
		numbers = append(numbers, n)
	}
	return numbers
}
