package input

import (
	"slices"
	"strings"
	"testing"
)

func TestLabelsTellFilesApart(t *testing.T) {
	got := Labels(strings.Fields("all/v1/scene.gltf all/v2/scene.gltf all/v2/part\x1b.stl"))
	if want := []string{"v1/scene.gltf", "v2/scene.gltf", `part\x1b.stl`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
