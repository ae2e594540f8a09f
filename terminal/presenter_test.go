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
	p := &presenter{link: link{answering: true, bytes: 125_000, seconds: 1}}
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

func TestExactKittyPictureFollowsARoughOneInSlices(t *testing.T) {
	p, show := slowKitty()
	rough := show(1, "")
	exact := bytes.Clone(p.refine())
	if text := show(1, "news"); !bytes.Contains(text, []byte("news")) || bytes.Contains(text, []byte("\x1b_G")) {
		t.Errorf("new text in mid-picture is sent as %.80q", text)
	}
	for p.rough() {
		slice := p.refine()
		if len(slice) > 14_000 || !bytes.HasPrefix(slice, []byte("\x1b_G")) {
			t.Fatalf("a slice of %d bytes starts with %.20q", len(slice), slice)
		}
		exact = append(exact, slice...)
	}
	if len(rough) > len(exact)/3 || bytes.Count(exact, []byte("s=400,v=320")) != 1 || bytes.Count(exact, []byte("m=0")) != 1 {
		t.Errorf("%d rough bytes, then %d that start with %.80q", len(rough), len(exact), exact)
	}
}

func TestNewPictureOrQuitEndsAnUnfinishedKittyPicture(t *testing.T) {
	const lastChunk = "\x1b_Gq=2,m=0\x1b\\"
	p, show := slowKitty()
	show(1, "")
	p.refine()
	if farewell := p.farewell(); !bytes.HasPrefix([]byte(farewell), []byte(lastChunk)) {
		t.Errorf("quitting sends %q", farewell)
	}
	if next := show(2, ""); !bytes.HasPrefix(next, []byte(lastChunk)) || !p.rough() {
		t.Errorf("the next frame starts with %.40q", next)
	}
}
