package scene

import (
	"sort"

	"example.com/termrast/geom"
)

// Animation is a clip: channels that run on one clock, in seconds.
type Animation struct {
	Name     string
	Channels []Channel
}

// Duration returns the time of the clip's last key.
func (a *Animation) Duration() float64 {
	var end float32
	for i := range a.Channels {
		if times := a.Channels[i].Times; len(times) > 0 {
			end = max(end, times[len(times)-1])
		}
	}
	return float64(end)
}

// Property is the part of a node that a channel drives.
type Property uint8

// The properties, with the numbers that one value of each takes.
const (
	Translation Property = iota // x, y, z
	Rotation                    // a quaternion: x, y, z, w
	Scale                       // x, y, z
	Weights                     // one for each of Node.Weights
)

// Interpolation is how a channel passes from key to key.
type Interpolation uint8

// The interpolations of glTF.
const (
	Linear Interpolation = iota // spherical for a rotation
	Step
	Cubic // each key holds three values: in-tangent, value, out-tangent
)

// Channel drives one property of one node.
type Channel struct {
	// Node is an index into Scene.Nodes.
	Node          int
	Property      Property
	Interpolation Interpolation
	// Times holds the time of each key, in order.
	Times  []float32
	Values []float32
}

// width returns the numbers in one value of the channel, which drives node.
func (c *Channel) width(node *Node) int {
	return [...]int{Translation: 3, Rotation: 4, Scale: 3, Weights: len(node.Weights)}[c.Property]
}

func (c *Channel) valuesPerKey() int {
	if c.Interpolation == Cubic {
		return 3
	}
	return 1
}

// sample fills out with the value at a time, by appendix C of the glTF 2.0 specification.
func (c *Channel) sample(seconds float64, out []float64) {
	// Keys are float32, and a time that rounds to a key must reach it.
	next := sort.Search(len(c.Times), func(i int) bool { return c.Times[i] > float32(seconds) })
	key, width, perKey := max(next-1, 0), len(out), c.valuesPerKey()
	at := (key*perKey + perKey/2) * width
	for i := range out {
		out[i] = float64(c.Values[at+i])
	}
	if next == 0 || next == len(c.Times) || c.Interpolation == Step {
		return
	}
	span := float64(c.Times[next]) - float64(c.Times[key])
	t := max(seconds-float64(c.Times[key]), 0) / span
	after := c.Values[at+width:]
	switch {
	case c.Interpolation == Cubic:
		for i := range out {
			leaving, arriving, end := float64(after[i])*span, float64(after[width+i])*span, float64(after[2*width+i])
			out[i] += t*t*(3-2*t)*(end-out[i]) + t*(1-t)*((1-t)*leaving-t*arriving)
		}
	case c.Property == Rotation:
		q := geom.QuatOf(out).Slerp(geom.QuatOf(after), t)
		out[0], out[1], out[2], out[3] = q.X, q.Y, q.Z, q.W
	default:
		for i := range out {
			out[i] += (float64(after[i]) - out[i]) * t
		}
	}
}
