package kitty

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"image"
	"io"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// A placement is a picture that a terminal has received.
type placement struct {
	keys    map[string]string
	cursor  image.Point
	picture *image.NRGBA
}

func (p *placement) number(key string) int {
	n, _ := strconv.Atoi(p.keys[key])
	return n
}

// screen follows the protocol as a terminal does, and keeps what is not a command as text.
type screen struct {
	placements map[int]*placement
	text       string
	cursor     image.Point
	loading    *placement
	data       []byte
}

var (
	command     = regexp.MustCompile("\x1b(?:\\[(\\d*);?(\\d*)H|_G([^;\x1b]*);?([^\x1b]*)\x1b\\\\)")
	passthrough = regexp.MustCompile("\x1bPtmux;((?:[^\x1b]|\x1b\x1b)*)\x1b\\\\")
)

// throughTmux returns what tmux would pass on, and fails on a graphics command that it would swallow.
func throughTmux(t *testing.T, stream []byte) []byte {
	t.Helper()
	if bytes.Contains(passthrough.ReplaceAll(stream, nil), []byte("\x1b_")) {
		t.Fatal("a command is not wrapped for tmux")
	}
	return bytes.ReplaceAll(passthrough.ReplaceAll(stream, []byte("$1")), []byte("\x1b\x1b"), []byte("\x1b"))
}

func (s *screen) play(t *testing.T, stream []byte) {
	t.Helper()
	s.text += string(command.ReplaceAll(stream, nil))
	for _, match := range command.FindAllStringSubmatch(string(stream), -1) {
		if match[3] == "" {
			row, _ := strconv.Atoi(match[1])
			column, _ := strconv.Atoi(match[2])
			s.cursor = image.Pt(max(column-1, 0), max(row-1, 0))
			continue
		}
		p := &placement{keys: map[string]string{}, cursor: s.cursor}
		for pair := range strings.SplitSeq(match[3], ",") {
			key, value, _ := strings.Cut(pair, "=")
			p.keys[key] = value
		}
		chunk, err := base64.StdEncoding.DecodeString(match[4])
		if err != nil || len(match[4]) > 4096 || p.keys["q"] != "2" || s.loading != nil && len(p.keys) != 2 {
			t.Fatalf("bad command %.80q (%v)", match[0], err)
		}
		if p.keys["a"] == "d" && p.keys["d"] == "I" {
			delete(s.placements, p.number("i"))
			continue
		}
		if s.loading == nil {
			s.loading, s.data = p, nil
		}
		s.data = append(s.data, chunk...)
		if p.keys["m"] == "0" {
			s.finish(t)
		}
	}
}

func (s *screen) finish(t *testing.T) {
	t.Helper()
	p, data := s.loading, s.data
	if p.keys["o"] == "z" {
		reader, err := zlib.NewReader(bytes.NewReader(data))
		if err == nil {
			data, err = io.ReadAll(reader)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	p.picture = image.NewNRGBA(image.Rect(0, 0, p.number("s"), p.number("v")))
	size, pixels := p.number("f")/8, len(p.picture.Pix)/4
	if p.keys["a"] != "T" || len(data) != size*pixels {
		t.Fatalf("%d bytes for %v", len(data), p.keys)
	}
	for i := range pixels {
		p.picture.Pix[4*i+3] = 255
		copy(p.picture.Pix[4*i:], data[size*i:][:size])
	}
	if s.placements == nil {
		s.placements = map[int]*placement{}
	}
	s.placements[p.number("i")], s.loading = p, nil
}
