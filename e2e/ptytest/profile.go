package ptytest

import (
	"fmt"
	"image"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

// Profile is how a terminal answers questions. It ignores those whose field is empty.
type Profile struct {
	Attributes string // the parameters of DA1
	Model      string // the parameters of DA2
	Name       string // XTVERSION
	Background string // as in "rgb:ffff/ffff/ffff"
	Cell       image.Point
	TrueColor  bool // it reads colours back with DECRQSS
	Kitty      bool
}

const black = "rgb:0000/0000/0000"

// Terminals to pose as.
var (
	Text          = &Profile{Attributes: "62;22", Background: black, Cell: image.Pt(8, 16), TrueColor: true}
	Light         = &Profile{Attributes: "62;22", Background: "rgb:ffff/ffff/ffff", Cell: image.Pt(8, 16), TrueColor: true}
	Sixel         = &Profile{Attributes: "63;4;22", Name: "XTerm(379)", Background: black, Cell: image.Pt(10, 20), TrueColor: true}
	Kitty         = &Profile{Attributes: "62;", Name: "kitty(0.35.2)", Background: black, Cell: image.Pt(10, 20), Kitty: true}
	AppleTerminal = &Profile{Attributes: "1;2", Model: "1;95;0", Background: "rgb:ffff/ffff/ffff"}
	ITerm2        = &Profile{Attributes: "64;1;2;4;6;17;18;21;22", Name: "iTerm2 3.6.9", Cell: image.Pt(10, 20), Kitty: true}
	Zellij        = &Profile{Attributes: "62;4", Model: "0;4301;1", Name: "Zellij(4301)", Cell: image.Pt(10, 20)}
	Silent        = &Profile{}
)

// install makes the emulator answer through reply, in place of its own answers.
func (p *Profile) install(e *vt.Emulator, reply func(string)) {
	answer := func(format, value string) bool {
		if value != "" {
			reply(fmt.Sprintf(format, value))
		}
		return true
	}
	e.RegisterCsiHandler('c', func(ansi.Params) bool { return answer("\x1b[?%sc", p.Attributes) })
	e.RegisterCsiHandler(ansi.Command('>', 0, 'c'), func(ansi.Params) bool { return answer("\x1b[>%sc", p.Model) })
	e.RegisterCsiHandler(ansi.Command('>', 0, 'q'), func(ansi.Params) bool { return answer("\x1bP>|%s\x1b\\", p.Name) })
	e.RegisterOscHandler(11, func([]byte) bool { return answer("\x1b]11;%s\x1b\\", p.Background) })
	e.RegisterCsiHandler('t', func(params ansi.Params) bool {
		if n, _, _ := params.Param(0, 0); n == 16 && p.Cell.X > 0 {
			reply(fmt.Sprintf("\x1b[6;%d;%dt", p.Cell.Y, p.Cell.X))
		}
		return true
	})
	e.RegisterDcsHandler(ansi.Command(0, '$', 'q'), func(ansi.Params, []byte) bool {
		if p.TrueColor {
			reply("\x1bP1$r0;48:2::47:115:195m\x1b\\")
		}
		return true
	})
	e.RegisterApcHandler(func(data []byte) bool {
		if keys, _, _ := strings.Cut(string(data), ";"); p.Kitty && strings.Contains(keys, "a=q") {
			id, _, _ := strings.Cut(keys, ",")
			reply("\x1b_" + id + ";OK\x1b\\")
		}
		return true
	})
}
