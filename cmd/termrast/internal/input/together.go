package input

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"example.com/termrast/format"
	"example.com/termrast/geom"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/scene"
)

// TogetherName returns what several files are called as one model.
func TogetherName(paths []string) string {
	if len(paths) == 2 {
		return filepath.Base(paths[0]) + " + " + filepath.Base(paths[1])
	}
	return fmt.Sprintf("%s + %d more", filepath.Base(paths[0]), len(paths)-1)
}

// ReadTogether reads models as one, in which each is a part and keeps its own coordinates. It fails if any of them does.
func ReadTogether(ctx context.Context, paths []string, options format.Options) (*format.File, error) {
	progress := options.Progress
	options.Progress, options.Preview = nil, nil
	files := make([]*format.File, len(paths))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallel.CPUs())
	for i, path := range paths {
		group.Go(func() (err error) {
			files[i], err = Read(ctx, path, options)
			return err
		})
		if progress != nil {
			progress(float64(i) / float64(len(paths)))
		}
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}

	first, labels := files[0].Scene, Labels(paths)
	s := &scene.Scene{Up: first.Up, Backward: first.Backward, MapProjection: first.MapProjection}
	all := &format.File{Scene: s}
	var formats []string
	for i, file := range files {
		own := file.Scene
		if !slices.Contains(formats, file.Format) {
			formats = append(formats, file.Format)
		}
		s.Unit = cmp.Or(s.Unit, own.Unit)
		if own.Unit != "" && own.Unit != s.Unit {
			warning := fmt.Sprintf("%s: its unit is %s, and it is not scaled to %s", Name(paths[i]), own.Unit, s.Unit)
			all.Warnings = append(all.Warnings, warning)
		}
		if own.MapProjection == nil {
			s.MapProjection = nil
		}
		all.Warnings, all.Paths = append(all.Warnings, file.Warnings...), append(all.Paths, file.Paths...)
		all.References = all.With(file.References)
		addAsPart(s, own, labels[i])
	}
	all.Format = strings.Join(formats, " + ")
	if err := s.Validate(); err != nil { // the limits hold for the sum
		return nil, fmt.Errorf("%s: %w", Name(TogetherName(paths)), err)
	}
	return all, nil
}

// addAsPart moves a scene's nodes, clips and cameras into s, under a node with a name.
func addAsPart(s, from *scene.Scene, name string) {
	top := scene.Root
	if len(from.Nodes) == 1 {
		from.Nodes[0].Name = name
	} else {
		top, s.Nodes = len(s.Nodes), append(s.Nodes, scene.Node{Name: name, Parent: scene.Root, Transform: geom.Identity()})
	}
	offset, skins := len(s.Nodes), map[*scene.Skin]bool{nil: true}
	for _, node := range from.Nodes {
		if node.Parent == scene.Root {
			node.Parent = top
		} else {
			node.Parent += offset
		}
		if !skins[node.Skin] {
			skins[node.Skin] = true
			for i := range node.Skin.Joints {
				node.Skin.Joints[i] += offset
			}
		}
		if node.Name == "" && len(node.Meshes) > 0 {
			node.Name = name
		}
		s.Nodes = append(s.Nodes, node)
	}
	if len(s.Animations) == 0 {
		s.DefaultAnimation = from.DefaultAnimation
	}
	for _, clip := range from.Animations {
		for i := range clip.Channels {
			clip.Channels[i].Node += offset
		}
		s.Animations = append(s.Animations, clip)
	}
	for _, camera := range from.Cameras {
		camera.Node += offset
		s.Cameras = append(s.Cameras, camera)
	}
}
