package detect

import (
	"image"
	"image/color"
	"slices"
	"strconv"
	"strings"
)

// identity is what a terminal says it is.
type identity struct {
	name       string // from XTVERSION
	attributes []int  // from DA1: the class, then the features
}

func (id identity) hasSixel() bool {
	const sixelFeature = 4
	return len(id.attributes) > 0 && slices.Contains(id.attributes[1:], sixelFeature)
}

// answers is everything that the terminal has said about itself. It is untrusted.
type answers struct {
	identity
	outer        identity // of the terminal around tmux
	model        string   // the parameters of DA2
	cell, window image.Point
	background   color.RGBA
	keptColor    bool // it gave back the 24-bit colour that was set
	roundedColor bool // it gave back a palette entry instead
	kitty        bool
	registers    int
	sixelLimit   image.Point
}

func (a *answers) heard() bool { return a.attributes != nil }

// The multiplexers report the codes of 'T' and 'S' as their models.
func (a *answers) inTmux() bool {
	return strings.HasPrefix(a.model, "84;") || strings.HasPrefix(a.name, "tmux")
}
func (a *answers) inScreen() bool { return strings.HasPrefix(a.model, "83;") }

// learn takes in one reply, and ignores those that it does not know.
func (a *answers) learn(reply string) {
	if body, ok := strings.CutPrefix(reply, "\x1b["); ok && body != "" {
		a.learnReport(body)
		return
	}
	text := strings.TrimSuffix(strings.TrimSuffix(reply, "\a"), "\x1b\\")
	if name, ok := strings.CutPrefix(text, "\x1bP>|"); ok {
		if a.inTmux() && !strings.HasPrefix(name, "tmux") {
			a.outer.name = name
		} else {
			a.name = name
		}
	} else if style, ok := strings.CutPrefix(text, "\x1bP1$r"); ok {
		style = strings.ReplaceAll(style, ":", ";")
		a.keptColor = strings.Contains(style, "48;2;") && strings.Contains(style, ";"+testColor)
		a.roundedColor = strings.Contains(style, "48;5;")
	} else if spec, ok := strings.CutPrefix(text, "\x1b]11;"); ok {
		a.background = parseXColor(spec)
	} else if text == "\x1b_Gi="+kittyQueryID+";OK" {
		a.kitty = true
	}
}

// learnReport takes in a control sequence without its introducer.
func (a *answers) learnReport(body string) {
	parameters, final := body[:len(body)-1], body[len(body)-1:]
	digits := strings.TrimLeft(parameters, "?>")
	var numbers []int
	for field := range strings.SplitSeq(digits, ";") {
		n, _ := strconv.ParseUint(field, 10, 16) // an omitted parameter is 0
		numbers = append(numbers, int(n))
	}
	var n [4]int
	copy(n[:], numbers)
	switch kind := parameters[:len(parameters)-len(digits)] + final; {
	case kind == "?c" && !a.heard():
		a.attributes = numbers
	case kind == "?c" && a.inTmux() && !slices.Equal(numbers, a.attributes):
		a.outer.attributes = numbers
	case kind == ">c":
		a.model = digits
	case kind == "t" && n[0] == 6:
		a.cell = image.Pt(n[2], n[1])
	case kind == "t" && n[0] == 4:
		a.window = image.Pt(n[2], n[1])
	case kind == "?S" && n[0] == 1 && n[1] == 0 && n[2] >= 2:
		a.registers = min(n[2], 256)
	case kind == "?S" && n[0] == 2 && n[1] == 0 && n[2] > 0 && n[3] > 0:
		a.sixelLimit = image.Pt(n[2], n[3])
	}
}

// parseXColor reads "rgb:r/g/b" with one to four hex digits each. It returns transparent for anything else.
func parseXColor(spec string) color.RGBA {
	space, channels, _ := strings.Cut(spec, ":")
	fields := strings.Split(channels, "/")
	if space != "rgb" && space != "rgba" || len(fields) != len(space) {
		return color.RGBA{}
	}
	var rgb [3]uint8
	for i, field := range fields[:3] {
		n, err := strconv.ParseUint(field, 16, 16)
		if err != nil || len(field) > 4 {
			return color.RGBA{}
		}
		most := uint64(1)<<(4*len(field)) - 1
		rgb[i] = uint8((n*255 + most/2) / most)
	}
	return color.RGBA{rgb[0], rgb[1], rgb[2], 255}
}
