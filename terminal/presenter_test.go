package terminal

import (
	"bytes"
	"image"
	"math/rand/v2"
	"testing"
	"time"

	"example.com/termrast/terminal/cells"
)

// slowKitty returns a presenter on a link of 1 Mbit/s, and a function that shows noise at rest.
func slowKitty() (*presenter, func(seed byte, status string) []byte) {
	p, start := new(presenter), time.Now()
	p.link.Restart(true)
	p.link.ObserveRoundTrip(1)
	p.link.Send(125_000, start)
	p.link.Acknowledged(start.Add(time.Second))
	screen := newScreen(&Capabilities{Kitty: true, Colors: FullColor}, screenRequest{size: image.Pt(50, 21), statusRows: 1})
	var f Frame
	return p, func(seed byte, status string) []byte {
		p.begin(&f, screen)
		f.Rest()
		_, _ = rand.NewChaCha8([32]byte{seed}).Read(f.Picture.Pix)
		f.Text(0, 20, status, cells.Style{})
		return bytes.Clone(p.present(&f, "", time.Now(), time.Second))
	}
}

func TestExactKittyPictureFollowsACoarseOneInWholePieces(t *testing.T) {
	p, show := slowKitty()
	coarse := show(1, "")
	exact := bytes.Clone(p.refine())
	if text := show(1, "news"); !bytes.Contains(text, []byte("news")) || bytes.Contains(text, []byte("\x1b_G")) {
		t.Errorf("new text in mid-picture is sent as %.80q", text)
	}
	for !p.display.Exact() {
		piece := p.refine()
		if len(piece) > 40_000 || bytes.Count(piece, []byte("a=T")) != 1 || bytes.Count(piece, []byte("m=0")) != 1 {
			t.Fatalf("a piece of %d bytes starts with %.80q", len(piece), piece)
		}
		exact = append(exact, piece...)
	}
	if len(coarse) > len(exact)/3 || bytes.Count(exact, []byte("s=400,v=16")) != 20 {
		t.Errorf("%d coarse bytes, then %d that start with %.80q", len(coarse), len(exact), exact)
	}
}

func TestNewPictureDropsTheRestOfARefinement(t *testing.T) {
	p, show := slowKitty()
	show(1, "")
	p.refine()
	if next := show(2, ""); bytes.Count(next, []byte("a=T")) != 1 || bytes.Count(next, []byte("m=0")) != 1 || p.display.Exact() {
		t.Errorf("the next frame starts with %.80q", next)
	}
}

func TestAPaneWithSixelIsErasedByRowsAndNeverCleared(t *testing.T) {
	var p presenter
	var f Frame
	c := Capabilities{Sixel: true, Unicode: true, Colors: FullColor}
	c.graphics.Tmux, c.graphics.SixelPastTmux = true, true
	for _, want := range []screenRequest{{size: image.Pt(80, 23)}, {size: image.Pt(80, 11)}, {size: image.Pt(80, 11), format: HalfBlock}} {
		p.begin(&f, newScreen(&c, want))
		out := p.present(&f, "", time.Now(), time.Second)
		if bytes.Contains(out, []byte("\x1b[2J")) || bytes.Count(out, []byte("\x1b[80X")) != want.size.Y {
			t.Errorf("%+v starts with %.300q", want, out)
		}
	}
}
