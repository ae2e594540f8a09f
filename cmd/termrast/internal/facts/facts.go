// Package facts says what is in a model, for termrast info and for the viewer's panel.
package facts

import (
	"context"
	"slices"

	"example.com/termrast/cmd/termrast/internal/input"
	"example.com/termrast/cmd/termrast/internal/parts"
	"example.com/termrast/format"
	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// Summary is what is known of a model, as info --json prints it. Names in it are the file's own.
type Summary struct {
	File      string `json:"file"`
	Format    string `json:"format"`
	Unit      string `json:"unit"`
	Up        string `json:"up"`
	Triangles int    `json:"triangles"`
	Lines     int    `json:"lines"`
	Points    int    `json:"points"`
	Meshes    int    `json:"meshes"`
	Instances int    `json:"instances"`
	Bounds    struct {
		Min [3]float64 `json:"min"`
		Max [3]float64 `json:"max"`
	} `json:"bounds"`
	Size             [3]float64  `json:"size"`
	Area             float64     `json:"area"`
	Volume           *float64    `json:"volume"`
	Watertight       bool        `json:"watertight"`
	Shells           int         `json:"shells"`
	InsideOutShells  int         `json:"inside_out_shells"`
	OpenEdges        int         `json:"open_edges"`
	NonManifoldEdges int         `json:"non_manifold_edges"`
	FlippedFaces     int         `json:"flipped_faces"`
	DegenerateFaces  int         `json:"degenerate_faces"`
	Materials        []string    `json:"materials"`
	Textures         []texture   `json:"textures"`
	Animations       []animation `json:"animations"`
	Warnings         []string    `json:"warnings"`
}

type texture struct {
	Name   string `json:"name"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
}

type animation struct {
	Name    string  `json:"name"`
	Seconds float64 `json:"seconds"`
}

// FromReport returns the part of a summary that [Summary.Measures] shows.
func FromReport(file *format.File, r *scene.Report) Summary {
	s := Summary{
		Format: file.Format, Unit: file.Scene.Unit, Up: file.Scene.Up.String(), Triangles: r.Triangles, Lines: r.Lines, Points: r.Points,
		Area: r.Area, Volume: r.Volume, Watertight: r.Watertight, Shells: r.Shells, InsideOutShells: r.InsideOutShells,
		OpenEdges: r.OpenEdges, NonManifoldEdges: r.NonManifoldEdges, FlippedFaces: r.FlippedFaces, DegenerateFaces: r.DegenerateFaces,
	}
	if !r.Bounds.Empty() {
		triple := func(v geom.Vec3) [3]float64 { return [3]float64{v.X, v.Y, v.Z} }
		s.Bounds.Min, s.Bounds.Max, s.Size = triple(r.Bounds.Min), triple(r.Bounds.Max), triple(r.Bounds.Size())
	}
	return s
}

// Summarize inspects the stored pose of the parts that a filter keeps, of the file that was read from path.
func Summarize(ctx context.Context, path string, file *format.File, filter parts.Filter) (*Summary, error) {
	tree, pose := parts.NewTree(file.Scene), scene.NewPose(file.Scene)
	warnings, err := tree.Check(filter)
	if err != nil {
		return nil, err
	}
	tree.Hidden(filter).Apply(pose)
	s := FromReport(file, new(pose.Inspect()))
	s.File = path
	s.Warnings = slices.Clone(file.Warnings)
	for _, warning := range warnings {
		s.Warnings = append(s.Warnings, input.Name(path)+": "+warning)
	}
	meshes, materials, textures := seen[scene.Mesh]{}, seen[scene.Material]{}, seen[scene.Texture]{}
	for i := range pose.Instances {
		mesh := pose.Instances[i].Mesh
		if pose.Instances[i].Hidden {
			continue
		}
		s.Instances++
		if !meshes.add(mesh) || !materials.add(mesh.Material) {
			continue
		}
		s.Materials = append(s.Materials, mesh.Material.Name)
		for _, m := range mesh.Material.Maps() {
			if m != nil && textures.add(m.Texture) {
				s.Textures = append(s.Textures, texture{m.Texture.Name, m.Texture.Image.Rect.Dx(), m.Texture.Image.Rect.Dy()})
			}
		}
	}
	s.Meshes = len(meshes)
	for _, clip := range file.Scene.Animations {
		s.Animations = append(s.Animations, animation{clip.Name, clip.Duration()})
	}
	return &s, nil
}

type seen[T any] map[*T]bool

// add reports whether p is new, and not nil.
func (s seen[T]) add(p *T) bool {
	if p == nil || s[p] {
		return false
	}
	s[p] = true
	return true
}
