package scene

// Animation is a clip: channels that run on one clock, in seconds.
type Animation struct {
	Name     string
	Channels []Channel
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
