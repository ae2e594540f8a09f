package scene

import (
	"cmp"
	"maps"
	"math"
	"math/bits"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/mesh"
)

const (
	// outlineSide is the resolution of an outline: see [mesh.Hull].
	outlineSide = 64
	// maxOutline is the most points that an outline has.
	maxOutline = 2 * outlineSide * outlineSide
)

// Outline returns at most 8192 points in the world that frame what is drawn: as it
// stands now or, for an index into Scene.Animations, over the whole of that clip.
// Few vertices are returned as they are; of many, the outermost, to within about
// 2% of the model's size. A clip is sampled at even steps, and at the keys where
// channels stray furthest from those. It leaves the pose unchanged.
func (p *Pose) Outline(animation int) []geom.Vec3 {
	o := outliner{hulls: map[hullKey][]geom.Vec3f{}, whole: geom.EmptyBox()}
	if animation < 0 || animation >= len(p.Scene.Animations) {
		o.add(p, nil)
		return o.thinned()
	}
	clip, placed := p.Clone(), make([]geom.Matrix, len(p.Instances))
	for _, seconds := range p.sampleTimes(&p.Scene.Animations[animation]) {
		clip.Set(animation, seconds)
		o.add(clip, placed)
	}
	return o.thinned()
}

// sampleTimes returns the times, in order, at which to look at a clip. A model that is slow to pose
// gets fewer even steps, and fewer of the keys that make up for what those miss.
func (p *Pose) sampleTimes(clip *Animation) (times []float64) {
	cost := 1 + 64*len(p.Instances) + len(p.nodes)
	for i := range p.Instances {
		if in := &p.Instances[i]; in.Deformed {
			cost += len(in.Positions)
		}
	}
	steps, duration := min(max(1<<20/cost, 16), 64), clip.Duration()
	for step := range steps + 1 {
		times = append(times, duration*float64(step)/float64(steps))
	}
	missed := map[float32]float64{}
	for i := range clip.Channels {
		c := &clip.Channels[i]
		c.addPeaks(missed, times, c.width(&p.Scene.Nodes[c.Node]))
	}
	peaks := slices.SortedFunc(maps.Keys(missed), func(a, b float32) int {
		return cmp.Or(cmp.Compare(missed[b], missed[a]), cmp.Compare(a, b))
	})
	for _, seconds := range peaks[:min(len(peaks), max(1<<22/cost, 32))] {
		times = append(times, float64(seconds))
	}
	slices.Sort(times)
	return slices.Compact(times)
}

// addPeaks notes the time of each key at which a component of the channel is least or greatest,
// and by how much all of times miss that, unless they come within a tenth of its range.
func (c *Channel) addPeaks(missed map[float32]float64, times []float64, width int) {
	samples := make([]float64, len(times)*width)
	for i, seconds := range times {
		c.sample(seconds, samples[i*width:][:width])
	}
	value := func(key, k int) float64 { return float64(c.Values[(key*c.valuesPerKey()+c.valuesPerKey()/2)*width+k]) }
	for k := range width {
		low, high := 0, 0
		for key := range c.Times {
			if value(key, k) < value(low, k) {
				low = key
			}
			if value(key, k) > value(high, k) {
				high = key
			}
		}
		least, most := math.Inf(1), math.Inf(-1)
		for i := k; i < len(samples); i += width {
			least, most = min(least, samples[i]), max(most, samples[i])
		}
		slack := (value(high, k) - value(low, k)) / 10
		if c.Property != Translation { // a hundredth of a turn, a scale or a weight is too little to see
			slack = max(slack, 0.03)
		}
		note := func(key int, miss float64) {
			if miss > slack {
				missed[c.Times[key]] = max(missed[c.Times[key]], miss)
			}
		}
		note(low, least-value(low, k))
		note(high, value(high, k)-most)
	}
}

// outliner gathers the outer points of instances.
type outliner struct {
	points []geom.Vec3
	// whole bounds the instances so far.
	whole geom.Box
	// hulls holds the outer points of rigid meshes.
	hulls map[hullKey][]geom.Vec3f
}

type hullKey struct {
	mesh *Mesh
	side int
}

// add places the hull of each instance, at the resolution that its share of the whole model's size
// calls for. If placed is not nil, it holds where each was last added, and those that are still there are skipped.
func (o *outliner) add(p *Pose, placed []geom.Matrix) {
	if len(p.Instances) > 64 && o.whole.Empty() { // a few instances are quickest at full resolution
		o.whole = p.Bounds()
	}
	for i := range p.Instances {
		in := &p.Instances[i]
		if in.unseen() || placed != nil && placed[i] == in.World && !in.Deformed || !in.inRange() {
			continue
		}
		if placed != nil {
			placed[i] = in.World
		}
		points, box := p.drawn(in)
		key := hullKey{in.Mesh, outlineSide}
		if share := box.Transformed(in.World).Size().Len() / o.whole.Size().Len(); share < 0.5 && !o.whole.Empty() {
			key.side = 1 << bits.Len(uint(share*outlineSide))
		}
		hull, known := o.hulls[key]
		if in.Deformed || !known {
			hull = mesh.Hull(points, box, key.side)
		}
		if !in.Deformed && !known {
			o.hulls[key] = hull
		}
		o.points = grow.By(o.points, len(hull))
		for _, point := range hull {
			o.points = append(o.points, in.World.Point(point.Wide()))
		}
		if len(o.points) > 8*maxOutline {
			o.points = append(o.points[:0], o.thinned()...)
		}
	}
}

func (o *outliner) thinned() []geom.Vec3 {
	return mesh.Hull(o.points, geom.BoxAbout(o.points), outlineSide)
}
