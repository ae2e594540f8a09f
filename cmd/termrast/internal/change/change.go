// Package change words and colours the difference between two models.
package change

import (
	"cmp"
	"context"
	"fmt"
	"image/color"
	"strconv"
	"strings"

	"example.com/termrast/cmd/termrast/internal/facts"
	"example.com/termrast/cmd/termrast/internal/parts"
	"example.com/termrast/format"
	"example.com/termrast/internal/mesh/diff"
	"example.com/termrast/internal/srgb"
	"example.com/termrast/scene"
)

// Summary is what diff --json prints. The fields are those of [diff.Result].
type Summary struct {
	Old       string   `json:"old"`
	New       string   `json:"new"`
	Differs   bool     `json:"differs"`
	Added     *float64 `json:"added"`
	Removed   *float64 `json:"removed"`
	Distance  float64  `json:"distance"`
	Tolerance float64  `json:"tolerance"`
	Unit      string   `json:"unit"`
	Converted bool     `json:"converted"`
}

// Change is how one model differs from another.
type Change struct {
	Summary
	result *diff.Result
	// event is what happened to the file as a whole, if anything.
	event string
}

// Compare compares the stored poses of two files. One may be nil, for a file that was added or deleted.
// If plate is positive, only that plate of each counts.
func Compare(ctx context.Context, before, after *format.File, plate int) (*Change, error) {
	poseOf := func(f *format.File) *scene.Pose {
		pose := scene.NewPose(cmp.Or(f, &format.File{Scene: scene.New()}).Scene)
		if plate > 0 {
			parts.NewTree(pose.Scene).Hidden(parts.Filter{Plate: plate}).Apply(pose)
		}
		return pose
	}
	units := diff.Nominal
	if statesUnit(before) && statesUnit(after) {
		units = diff.Stated
	}
	r, err := diff.Compare(ctx, poseOf(before), poseOf(after), units)
	if err != nil {
		return nil, err
	}
	c := &Change{result: r}
	c.Summary = Summary{
		Differs: r.Differs(), Added: r.Added, Removed: r.Removed, Distance: r.Distance,
		Tolerance: r.Tolerance, Unit: r.Unit, Converted: r.Converted,
	}
	switch {
	case before == nil:
		c.event = "new file"
	case after == nil:
		c.event = "deleted file"
	}
	return c, nil
}

// statesUnit reports whether a file has a unit of its own. A glTF file cannot: it is in metres, whatever numbers it was given.
func statesUnit(f *format.File) bool {
	return f != nil && f.Scene.Unit != "" && f.Format != "glTF" && f.Format != "GLB"
}

// The colours of added and removed material differ in lightness too, for those who cannot tell red from green.
var (
	AddedColor     = color.NRGBA{60, 225, 130, 255}
	RemovedColor   = color.NRGBA{235, 55, 45, 255}
	unchangedColor = color.NRGBA{175, 180, 190, 70}
)

// Phrases returns what was added, what was removed and the distance, in words. The last is empty for an added or deleted file.
func (c *Change) Phrases() (added, removed, distance string) {
	added, removed = "added", "removed"
	if c.Added != nil {
		added += " " + facts.WithUnit(rounded(*c.Added), c.Unit, "³")
		removed += " " + facts.WithUnit(rounded(*c.Removed), c.Unit, "³")
	}
	if c.event == "" {
		distance = "distance " + facts.WithUnit(rounded(c.Distance), c.Unit, "")
	}
	return added, removed, distance
}

// Text returns the result in one line.
func (c *Change) Text() string {
	added, removed, distance := c.Phrases()
	var text string
	switch {
	case !c.Differs:
		text = "same shape, to within " + facts.WithUnit(fmt.Sprintf("%.1g", c.Tolerance), c.Unit, "")
	case c.Added == nil && c.event != "":
		text = c.event
	case c.Added == nil:
		text = "greatest " + distance + " (no volumes: not both are solids)"
	case c.event != "":
		text = c.event + ": " + strings.Join([]string{added, removed}, ", ")
	default:
		text = strings.Join([]string{added, removed, "greatest " + distance}, ", ")
	}
	if c.Converted {
		text += "; the new file was brought to the old one's unit and up axis"
	}
	return text
}

// rounded returns a number to the four digits that the measures are good for.
func rounded(n float64) string {
	n, _ = strconv.ParseFloat(fmt.Sprintf("%.4g", n), 64)
	return fmt.Sprintf("%.15g", n)
}

// File returns the picture of the change as a model with the parts unchanged, added and removed.
func (c *Change) File(ctx context.Context) (*format.File, error) {
	s, err := c.result.Scene(ctx)
	if err != nil {
		return nil, err
	}
	size := scene.NewPose(s).Bounds().Size().Len()
	for node, tint := range [...]color.NRGBA{diff.Unchanged: unchangedColor, diff.Added: AddedColor, diff.Removed: RemovedColor} {
		material := scene.NewMaterial()
		material.Name, material.Roughness, material.ColoredInside = s.Nodes[node].Name, 0.8, true
		material.BaseColor = srgb.DecodeColor(tint)
		if tint.A < 255 && c.Differs {
			material.AlphaMode = scene.Blend
		}
		for _, m := range s.Nodes[node].Meshes {
			m.Material = material
		}
		if node == diff.Unchanged {
			continue
		}
		if m := marks(s.Nodes[node].Meshes, size); m != nil {
			m.Material = new(*material)
			m.Material.Unlit = true
			s.Nodes[node].Meshes = append(s.Nodes[node].Meshes, m)
		}
	}
	return &format.File{Scene: s, Format: "diff"}, nil
}
