package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/termrast/format/internal/source"
	"example.com/termrast/scene"
)

// animations returns every clip, even one left without channels, so that each keeps its number.
// It gives the nodes that they move their Rest.
func (r *reader) animations(t *tree, nodes []scene.Node) []scene.Animation {
	var clips []scene.Animation
	for i := range r.doc.Animations {
		a := &r.doc.Animations[i]
		clip := scene.Animation{Name: string(a.Name), Channels: make([]scene.Channel, 0, len(a.Channels))}
		for k := range a.Channels {
			c, err := r.channel(a, &a.Channels[k], t, nodes)
			if err != nil {
				r.src.Warnf("animation %d, channel %d is left out: %v", i, k, err)
			}
			if err != nil || len(c.Times) == 0 {
				continue
			}
			if moved := &nodes[c.Node]; moved.Rest == nil && c.Property != scene.Weights {
				moved.Rest = new(r.doc.Nodes[t.order[c.Node].index()].parts())
			}
			clip.Channels = append(clip.Channels, c)
		}
		clips = append(clips, clip)
	}
	return clips
}

// combinedName is that of the clip that plays the others together.
const combinedName = "All together"

// addCombinedClip adds a clip that plays at once those that move different nodes. It comes last, so that
// the others keep their numbers. Blender writes a clip for each object and means them to play together,
// so there it is the default, and takes the first of any that are alternatives for one object.
func addCombinedClip(s *scene.Scene, byBlender bool) {
	type target struct {
		node  int
		morph bool
	}
	targetOf := func(c scene.Channel) target { return target{c.Node, c.Property == scene.Weights} }
	combined, moved := scene.Animation{Name: combinedName}, map[target]bool{}
	taken, passed := 0, 0
	for _, clip := range s.Animations {
		if slices.ContainsFunc(clip.Channels, func(c scene.Channel) bool { return moved[targetOf(c)] }) {
			passed++
			continue
		}
		for _, c := range clip.Channels {
			moved[targetOf(c)] = true
		}
		combined.Channels = append(combined.Channels, clip.Channels...)
		taken += min(len(clip.Channels), 1)
	}
	if taken < 2 || passed > 0 && !byBlender {
		return
	}
	if byBlender {
		s.DefaultAnimation = len(s.Animations)
	}
	s.Animations = append(s.Animations, combined)
}

// target returns the node and the property that a channel drives, by itself or through KHR_animation_pointer.
func (c *channel) target() (node ref, property string) {
	pointer, ok := strings.CutPrefix(c.Target.Extensions.Pointer.Pointer, "/nodes/")
	number, property, _ := strings.Cut(pointer, "/")
	if index, err := strconv.ParseUint(number, 10, 31); ok && err == nil {
		return refTo(int(index)), property
	}
	return c.Target.Node, c.Target.Path
}

// channel returns one without keys if it drives nothing that is drawn.
func (r *reader) channel(a *animation, from *channel, t *tree, nodes []scene.Node) (c scene.Channel, err error) {
	target, property := from.target()
	if target == none {
		return c, nil
	}
	position, err := lookUp(t.position, "node", target)
	if err != nil {
		return c, err
	}
	c.Node = *position
	width, perKey := vec3, vec3
	switch property {
	case "translation":
		c.Property = scene.Translation
	case "scale":
		c.Property = scene.Scale
	case "rotation":
		c.Property, width, perKey = scene.Rotation, vec4, vec4
	case "weights":
		c.Property, width, perKey = scene.Weights, scalar, len(nodes[c.Node].Weights)
	default:
		perKey = 0
	}
	if perKey == 0 {
		return c, nil
	}
	sampler, err := lookUp(a.Samplers, "sampler", from.Sampler)
	if err != nil {
		return c, err
	}
	switch sampler.Interpolation {
	case "LINEAR", "":
		c.Interpolation = scene.Linear
	case "STEP":
		c.Interpolation = scene.Step
	case "CUBICSPLINE":
		c.Interpolation, perKey = scene.Cubic, 3*perKey
	default:
		return c, fmt.Errorf("unknown interpolation %s", source.Quote(sampler.Interpolation))
	}
	times, timesErr := r.readNumbers(sampler.Input, scalar)
	values, valuesErr := r.readNumbers(sampler.Output, width)
	if err := cmp.Or(timesErr, valuesErr, r.spend(len(times)+len(values), 4)); err != nil {
		return c, err
	}
	c.Times, c.Values = times, values
	return c, checkKeys(times, values, perKey)
}

func checkKeys(times, values []float32, perKey int) error {
	notFinite := func(v float32) bool { return v*0 != 0 }
	switch {
	case len(values) != len(times)*perKey:
		return fmt.Errorf("it has %d numbers for %d keys of %d each", len(values), len(times), perKey)
	case slices.ContainsFunc(times, notFinite) || slices.ContainsFunc(values, notFinite):
		return errors.New("a key is not finite")
	case !slices.IsSorted(times):
		return errors.New("its keys are not in order of time")
	}
	return nil
}
