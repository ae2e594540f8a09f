package export

import (
	"slices"
	"testing"

	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/framebuffer"
)

func TestAnAccentIsDrawnAlikeInBothForms(t *testing.T) {
	picture := func(text string) []uint32 {
		dst := framebuffer.New(100, 60)
		Annotate(dst, viewport.Point{X: 0.5, Y: 0.5}, text)
		return dst.Words()
	}
	if apart := picture("cafe\u0301"); !slices.Equal(apart, picture("caf\u00e9")) || slices.Equal(apart, picture("cafe")) {
		t.Error("a decomposed accent is not drawn as the composed one")
	}
}
