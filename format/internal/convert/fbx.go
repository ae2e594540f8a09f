package convert

import (
	"bytes"
	"encoding/binary"
	"math"
	"strconv"
	"strings"

	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// pivotMark is in the name of each node that assimp adds above an FBX node, for one step of its transform.
const pivotMark = "_$AssimpFbx$_"

// restoreFBX reads the axis and the unit from the file. assimp 5.2 ignores both, and 6.0 puts them in the root.
func restoreFBX(s *scene.Scene, data []byte) {
	s.Nodes[0].Transform = geom.Identity()
	if axis, ok := fbxSetting(data, "UpAxis"); ok && axis >= 0 && axis <= 2 {
		s.Up = [...]geom.Axis{geom.X, geom.Y, geom.Z}[int(axis)]
	}
	if sign, _ := fbxSetting(data, "UpAxisSign"); sign < 0 {
		s.Up = s.Up.Neg()
	}
	if centimetres, ok := fbxSetting(data, "UnitScaleFactor"); ok {
		setUnit(s, centimetres/100)
	}
	for i := range s.Animations {
		bypassPivots(s, &s.Animations[i])
	}
}

// fbxSetting returns a number among the global settings. It is a list of the name, some strings and the value.
func fbxSetting(data []byte, name string) (float64, bool) {
	_, data, _ = bytes.Cut(data, []byte("GlobalSettings"))
	if _, rest, isText := bytes.Cut(data, []byte(`"`+name+`"`)); isText {
		line, _, _ := bytes.Cut(rest, []byte("\n"))
		value, err := strconv.ParseFloat(string(bytes.TrimSpace(line[bytes.LastIndexByte(line, ',')+1:])), 64)
		return value, err == nil
	}
	// In a binary file, each item is a letter for its type and then its data. A string begins with its length.
	order := binary.LittleEndian
	_, rest, _ := bytes.Cut(data, append(order.AppendUint32([]byte("S"), uint32(len(name))), name...))
	for len(rest) > 8 {
		switch word := order.Uint32(rest[1:]); rest[0] {
		case 'S':
			rest = rest[min(5+uint64(word), uint64(len(rest))):]
		case 'I':
			return float64(int32(word)), true
		case 'D':
			return math.Float64frombits(order.Uint64(rest[1:])), true
		default:
			return 0, false
		}
	}
	return 0, false
}

// bypassPivots makes a node's pivots do nothing while a clip drives the node itself. Such channels hold
// the whole transform, so assimp 5.2 would apply a bone's pre-rotation and translation twice.
// The stored pose still needs the pivots.
func bypassPivots(s *scene.Scene, clip *scene.Animation) {
	driven := map[int]bool{}
	for _, c := range clip.Channels {
		driven[c.Node] = driven[c.Node] || c.Property != scene.Weights
	}
	for _, c := range clip.Channels {
		if c.Property == scene.Weights {
			continue
		}
		prefix := s.Nodes[c.Node].Name + pivotMark
		for at := s.Nodes[c.Node].Parent; at != scene.Root && !driven[at]; at = s.Nodes[at].Parent {
			if !strings.HasPrefix(s.Nodes[at].Name, prefix) {
				break
			}
			driven[at] = true
			translation, rotation, scale := s.Nodes[at].Transform.Decompose()
			s.Nodes[at].Rest = &scene.Parts{Translation: translation, Rotation: rotation, Scale: scale}
			hold := func(property scene.Property, values ...float32) scene.Channel {
				return scene.Channel{Node: at, Property: property, Times: c.Times[:1], Values: values}
			}
			clip.Channels = append(clip.Channels,
				hold(scene.Translation, 0, 0, 0), hold(scene.Rotation, 0, 0, 0, 1), hold(scene.Scale, 1, 1, 1))
		}
	}
}
