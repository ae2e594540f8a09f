package fields

import (
	"maps"
	"math"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh/printing"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/internal/volume"
	"example.com/termrast/scene"
)

// sampleSize is about how many values the quantiles are taken from.
const sampleSize = 1 << 14

// Values is the distribution of a source's values.
type Values struct {
	// least and most are over all finite values, and sample holds some of those, in order.
	least, most float64
	sample      []float64
	// tail is the most of the sample, at each end, that may be outliers.
	tail float64
	// missing reports that something drawn has no finite value.
	missing bool
	// classes holds the distinct values in order, for classes and parts. It stops once there are more than rampSize classes.
	classes []float64
	// parts holds the nodes that have meshes, in order. The hidden ones count, so that the others keep their colours.
	parts []int
}

// Measure returns the values that a pose shows, and those inside its volumes.
func (s Source) Measure(pose *scene.Pose, up geom.Axis) *Values {
	v := &Values{least: math.Inf(1), most: math.Inf(-1), tail: 0.005}
	switch {
	case s.Is(Height):
		v.addHeights(pose, up.Vec())
	case s.Is(Part):
		for i := range pose.Instances {
			v.parts = append(v.parts, pose.Instances[i].Node)
			if !pose.Instances[i].Hidden {
				v.classes = append(v.classes, float64(pose.Instances[i].Node))
			}
		}
		v.classes, v.parts = slices.Compact(v.classes), slices.Compact(v.parts)
	case s.quantity != nil:
		v.addFields(s)
		lacks := func(in scene.Instance) bool { return !in.Hidden && s.quantity.in(in.Mesh) == nil }
		v.missing = v.missing || slices.ContainsFunc(pose.Instances, lacks)
	case s.Printing():
		if measured, err := Find(pose, s.Name); err == nil && measured.quantity != nil {
			v = measured.Measure(pose, up)
			if s.Is(Thickness) {
				v.least = printing.Worst(pose, Thickness)
			} else {
				v.most = printing.Worst(pose, Overhang)
			}
			return v
		}
	}
	slices.Sort(v.sample)
	return v
}

func (v *Values) addHeights(pose *scene.Pose, up geom.Vec3) {
	total := 0
	for i := range pose.Instances {
		total += len(pose.Instances[i].Positions)
	}
	pick := sampler{stride: max(float64(total)/sampleSize, 1)}
	for i := range pose.Instances {
		in := &pose.Instances[i]
		pick.from(len(in.Positions), func(item int) {
			if height := in.World.Point(in.Positions[item].Wide()).Dot(up); !in.Hidden && finite(height) {
				v.sample = append(v.sample, height)
			}
		})
	}
	if box := pose.Bounds(); !box.Empty() {
		v.least, v.most = min(box.Min.Dot(up), box.Max.Dot(up)), max(box.Min.Dot(up), box.Max.Dot(up))
	}
	if Shows(pose, scene.Triangles) { // a few vertices may hold up large faces, so none is an outlier
		v.sample = []float64{v.least, v.most}
	}
}

func (v *Values) addFields(s Source) {
	v.sample = s.sample(s.quantity.all, sampleSize)
	if s.quantity.inVolume { // what matters, such as a hot spot, may fill little of a volume
		v.tail /= 10
	}
	for _, f := range s.quantity.all {
		spans := parallel.Map(f.Len(), func(from, to int) *Values { return s.scan(f, from, to) })
		for _, span := range spans {
			v.include(span)
		}
	}
}

// scan returns all but the sample for some of a field's values.
func (s Source) scan(f *scene.Field, from, to int) *Values {
	v := &Values{least: math.Inf(1), most: math.Inf(-1)}
	classes, small := map[float64]bool{}, [rampSize]bool{}
	for item := from; item < to; item++ {
		x := s.at(f, item)
		if !(x >= v.least && x <= v.most) {
			if !finite(x) {
				v.missing = true
				continue
			}
			v.least, v.most = min(v.least, x), max(v.most, x)
		}
		if !f.Classes || len(classes) > rampSize {
			continue
		}
		if n := uint8(int(x)); float64(n) != x {
			classes[x] = true
		} else if !small[n] {
			classes[x], small[n] = true, true
		}
	}
	v.classes = slices.Sorted(maps.Keys(classes))
	return v
}

// include adds all of other but its sample.
func (v *Values) include(other *Values) {
	v.least, v.most, v.missing = min(v.least, other.least), max(v.most, other.most), v.missing || other.missing
	classes := slices.Compact(slices.Sorted(slices.Values(slices.Concat(v.classes, other.classes))))
	v.classes = classes[:min(len(classes), rampSize+1)]
}

func (s Source) at(f *scene.Field, item int) float64 {
	if s.component == magnitude {
		return f.At(item)
	}
	return f.Component(item, s.component)
}

// sample returns about so many of the fields' finite values, or all if there are no more.
func (s Source) sample(fields []*scene.Field, size int) (values []float64) {
	total := 0
	for _, f := range fields {
		total += f.Len()
	}
	pick := sampler{stride: max(float64(total)/float64(size), 1)}
	for _, f := range fields {
		pick.from(f.Len(), func(item int) {
			if x := s.at(f, item); finite(x) {
				values = append(values, x)
			}
		})
	}
	return values
}

// sampler does stratified sampling over several lists: it takes one item from each stride. The place
// in a stride follows the golden ratio, so that it does not fall in step with a grid's or a scanner's rows.
type sampler struct {
	stride        float64
	taken, passed int
}

func (s *sampler) from(count int, take func(item int)) {
	for {
		_, jitter := math.Modf(float64(s.taken) * math.Phi)
		item := int((float64(s.taken)+jitter)*s.stride) - s.passed
		if item >= count {
			s.passed += count
			return
		}
		take(item)
		s.taken++
	}
}

func finite(x float64) bool { return x-x == 0 }

// quantile returns the value that a share of the sample lies below. The sample must not be empty.
func (v *Values) quantile(share float64) float64 {
	return v.sample[int(math.Round(share*float64(len(v.sample)-1)))]
}

// Favour makes outliers of all values outside a range.
func (v *Values) Favour(r Range) {
	v.sample = slices.DeleteFunc(v.sample, func(x float64) bool { return x < r.Low || x > r.High })
}

// usual returns the range of the values without the outliers: the tail at an end, if it stretches the range by a quarter.
func (v *Values) usual() Range {
	const stretch = 0.25
	r := Range{v.least, v.most}
	if len(v.sample) == 0 {
		return r
	}
	low, high := v.quantile(v.tail), v.quantile(1-v.tail)
	if low < high && low-v.least > stretch*(high-low) {
		r.Low = low
	}
	if low < high && v.most-high > stretch*(high-low) {
		r.High = high
	}
	return r
}

// hardly is the share of the usual range under which a field looks blank.
const hardly = 0.1

// Buried reports whether a field varies inside volumes, and hardly at all on their surface.
func (s Source) Buried(v *Values) bool {
	const glance = 1024
	if s.quantity == nil || !s.quantity.inVolume {
		return false
	}
	surface := Values{sample: s.sample(s.quantity.surface, glance)}
	slices.Sort(surface.sample)
	whole := v.usual()
	return len(surface.sample) > 0 && surface.quantile(0.99)-surface.quantile(0.01) < hardly*(whole.High-whole.Low)
}

// Missed returns the place of the value that stands out most in a pose's volumes,
// if a section through them shows hardly anything of the field, and their surface has no such value.
func (s Source) Missed(v *Values, pose, section *scene.Pose) (place geom.Vec3, missed bool) {
	if s.quantity == nil || len(v.sample) == 0 {
		return place, false
	}
	median, whole := v.quantile(0.5), v.usual()
	// farthest returns the item whose value is farthest from the median, and how far that is. The field may be nil.
	farthest := func(f *scene.Field) (item int, reach float64) {
		for i := 0; f != nil && i < f.Len(); i++ {
			if d := math.Abs(s.at(f, i) - median); d > reach && finite(d) {
				item, reach = i, d
			}
		}
		return item, reach
	}
	for _, in := range section.Instances {
		if _, reach := farthest(s.quantity.in(in.Mesh)); reach >= hardly*(whole.High-whole.Low) {
			return place, false
		}
	}
	var most float64
	for _, f := range s.quantity.surface {
		_, reach := farthest(f)
		most = max(most, reach)
	}
	for _, in := range pose.Instances {
		if in.Hidden || in.Mesh.Volume == nil {
			continue
		}
		f := s.quantity.in(&scene.Mesh{Fields: in.Mesh.Volume.Fields})
		if item, reach := farthest(f); reach > most {
			most, place = reach, in.World.Point(volume.Place(in.Mesh.Volume, f.On, item))
			missed = place.Finite()
		}
	}
	return place, missed
}
