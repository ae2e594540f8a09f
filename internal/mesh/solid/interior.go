package solid

// Constructive solid geometry along a line (Roth, "Ray Casting for Modeling Solids"). An object's
// material is where its winding number is not 0, but for where cavities overlap. That gives a list of spans.
// Negative objects' spans are subtracted from it, and the lists of all objects are merged.

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh/bvh"
)

// Oblique is a direction that lines up with nothing that a designer would draw.
var Oblique = geom.V(0.3183098861837907, 0.5772156649015329, 1)

// Span is a stretch of a line, in lengths of its direction.
type Span = bvh.Span

// Interior is the material of a model. Goroutines may share it.
type Interior struct {
	*bvh.Solids
	objects []*placed
	carved  bool
	// simple has an answer for each body that Alone has met.
	simple map[*body]func() bool
	mutex  sync.Mutex
}

// Interior returns the model's material, or nil if its faces do not enclose any.
func (m *Model) Interior() (*Interior, error) {
	if !enclose(m.placed) {
		return nil, nil
	}
	return newInterior(m.ctx, m.placed)
}

// enclose reports whether there is material, and whether it and all that cuts it is closed.
func enclose(objects []*placed) bool {
	open := func(p *placed) bool { return !p.enclosed }
	return slices.ContainsFunc(objects, func(p *placed) bool { return !p.Negative && len(p.bodies) > 0 }) &&
		!slices.ContainsFunc(objects, func(p *placed) bool { return !p.Negative && (open(p) || slices.ContainsFunc(p.cutters, open)) })
}

// newInterior takes the objects that are material, and adds their cutters.
func newInterior(ctx context.Context, objects []*placed) (*Interior, error) {
	in, seen := &Interior{simple: map[*body]func() bool{}}, map[*placed]bool{}
	for _, p := range objects {
		if p.Negative {
			continue
		}
		in.objects = append(in.objects, p)
		for _, cutter := range p.cutters {
			if !seen[cutter] {
				in.objects, seen[cutter] = append(in.objects, cutter), true
			}
		}
	}
	in.objects = slices.DeleteFunc(in.objects, func(p *placed) bool { return p.World.Det() == 0 })
	in.carved = slices.ContainsFunc(in.objects, func(p *placed) bool { return p.Negative || p.hollow })
	instances := make([]bvh.Placed, len(in.objects))
	err := each(ctx, len(instances), func(i int) {
		instances[i].Solid, _ = in.objects[i].hierarchy() // its only error is the context's
		instances[i].World = in.objects[i].World
	})
	if err != nil {
		return nil, err
	}
	in.Solids, err = bvh.NewSolids(ctx, instances)
	return in, err
}

// Plain reports that the material is that of one shell, whose faces all face outwards.
func (in *Interior) Plain() bool {
	return len(in.objects) == 1 && len(in.objects[0].found[Shell]) == 1 && in.objects[0].signs == nil
}

// Simple reports that the material is plain, and that its shell does not pass through itself. It reads every face.
func (in *Interior) Simple(ctx context.Context) bool {
	return in.Plain() && !in.objects[0].crossesItself(ctx, gridLines)
}

// Alone reports that the faces in a box are all of one body, which by itself would be simple.
func (in *Interior) Alone(ctx context.Context, box geom.Box) bool {
	b, ok := in.Solids.Alone(box)
	if !ok || in.objects[b.Instance].Negative {
		return false
	}
	o := in.objects[b.Instance]
	own := &o.bodies[b.Number]
	in.mutex.Lock()
	simple := in.simple[own]
	if simple == nil {
		simple = sync.OnceValue(func() bool { return o.simple(ctx, own, b.Faces) })
		in.simple[own] = simple
	}
	in.mutex.Unlock()
	return simple()
}

// Carved reports that there are cavities or cutters.
func (in *Interior) Carved() bool { return in.carved }

// Gross returns the sum of the bodies' volumes, less cavities. It is the material's if nothing overlaps or is cut.
func (in *Interior) Gross() (sum float64) {
	for _, p := range in.objects {
		if !p.Negative {
			sum += p.gross() * math.Abs(p.World.Det())
		}
	}
	return sum
}

// Probe casts lines through an interior, and keeps its memory from one to the next. It is for one goroutine.
type Probe struct {
	*Interior
	beam               bvh.Beam
	crossings          []bvh.Crossing
	own, spans, spare  []Span
	material, negative []objectSpans
	// unsettled and places hold the lines that EachWall casts again, and their indices.
	unsettled []geom.Vec3
	places    []int
	// gross is the length of the last line in each body of material, summed, less that in cavities.
	gross float64
}

// objectSpans is one object's part of Probe.own.
type objectSpans struct {
	object *placed
	spans  []Span
}

// Probe returns a new probe.
func (in *Interior) Probe() *Probe { return &Probe{Interior: in} }

// Spans returns, in order, where the whole line through origin is in material. The next call reuses the memory.
func (p *Probe) Spans(origin, direction geom.Vec3) []Span {
	return p.spansWithin(bvh.WholeLine, origin, direction)
}

// Holds reports whether a point is in material.
func (p *Probe) Holds(point geom.Vec3) bool {
	holds, _ := p.Around(point, Oblique, 0)
	return holds[0]
}

// Around reports whether there is material at reach behind a point and at reach ahead, and counts the faces between.
func (p *Probe) Around(point, direction geom.Vec3, reach float64) (holds [2]bool, faces int) {
	spans := p.spansWithin(Span{From: -reach, To: reach}, point, direction)
	for i, at := range [...]float64{-reach, reach} {
		holds[i] = slices.ContainsFunc(spans, func(s Span) bool { return s.From < at && s.To > at })
	}
	for _, x := range p.crossings {
		if math.Abs(x.At) <= reach {
			faces++
		}
	}
	return holds, faces
}

// spansWithin returns spans that are right within a stretch of the line.
func (p *Probe) spansWithin(wanted Span, origin, direction geom.Vec3) []Span {
	window := bvh.NewWindow(wanted)
	p.crossings = p.Crossings(p.crossings[:0], origin, direction, &window)
	return p.spansOf(p.crossings)
}

// EachWall gives found, in no order, the span of material on each of many parallel lines that comes within gap of its origin, if any
// does. Spans that are at most gap apart count as one. It is quickest where neighbours in the list are neighbours in space.
func (p *Probe) EachWall(origins []geom.Vec3, direction geom.Vec3, gap float64, found func(i int, wall Span)) {
	p.unsettled, p.places = append(p.unsettled[:0], origins...), p.places[:0]
	for i := range origins {
		p.places = append(p.places, i)
	}
	// The first round takes the bodies at the origins. A wall that reaches others is cast again, and at least twice as far.
	for wanted := (Span{From: -gap, To: gap}); len(p.places) > 0; {
		places := p.places
		p.places = p.places[:0]
		p.beam.Cast(p.Solids, p.unsettled, direction, wanted, func(crossings []bvh.Crossing, known Span) {
			spans, i := Merge(p.spansOf(crossings), gap), places[0]
			places = places[1:]
			switch k := slices.IndexFunc(spans, func(s Span) bool { return s.From <= gap && s.To >= -gap }); {
			case k < 0:
			case spans[k].From-gap < known.From || spans[k].To+gap > known.To:
				wanted = Span{From: min(wanted.From, 2*(spans[k].From-gap)), To: max(wanted.To, 2*(spans[k].To+gap))}
				p.places = append(p.places, i)
			default:
				found(i, spans[k])
			}
		})
		p.unsettled = p.unsettled[:0]
		for _, i := range p.places {
			p.unsettled = append(p.unsettled, origins[i])
		}
	}
}

func (p *Probe) spansOf(crossings []bvh.Crossing) []Span {
	p.own, p.spans, p.material, p.negative, p.gross = p.own[:0], p.spans[:0], p.material[:0], p.negative[:0], 0
	for rest := crossings; len(rest) > 0; {
		count := 1
		for count < len(rest) && rest[count].Instance == rest[0].Instance {
			count++
		}
		p.addObject(p.objects[rest[0].Instance], rest[:count])
		rest = rest[count:]
	}
	for _, m := range p.material {
		first := len(p.spans)
		p.spans = append(p.spans, m.spans...)
		for _, n := range p.negative {
			if cuts := n.object.Cuts; m.object.index >= cuts[0] && m.object.index < cuts[1] {
				p.spare = Subtract(p.spare[:0], p.spans[first:], n.spans)
				p.spans = append(p.spans[:first], p.spare...)
			}
		}
	}
	if len(p.material) > 1 {
		slices.SortFunc(p.spans, func(a, b Span) int { return cmp.Compare(a.From, b.From) })
	}
	return Merge(p.spans, 0)
}

// addObject turns the crossings of one object into its spans.
func (p *Probe) addObject(o *placed, crossings []bvh.Crossing) {
	slices.SortFunc(crossings, func(a, b bvh.Crossing) int { return cmp.Compare(a.At, b.At) })
	first, winding := len(p.own), int32(0)
	for i, x := range crossings[:len(crossings)-1] {
		if o.signs != nil {
			x.Sign *= int32(o.signs[x.Face])
		}
		winding -= x.Sign
		span := Span{From: x.At, To: crossings[i+1].At}
		if winding > 0 || winding < 0 && !o.hollow {
			p.own = append(p.own, span)
		}
		if !o.Negative {
			p.gross += float64(winding) * (span.To - span.From)
		}
	}
	if o.Negative {
		p.negative = append(p.negative, objectSpans{o, p.own[first:]})
	} else {
		p.material = append(p.material, objectSpans{o, p.own[first:]})
	}
}

// Merge joins, in place, spans that overlap or are at most gap apart. They must be in order of From.
func Merge(spans []Span, gap float64) []Span {
	merged := spans[:min(len(spans), 1)]
	for _, s := range spans {
		if last := &merged[len(merged)-1]; s.From <= last.To+gap {
			last.To = max(last.To, s.To)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

// Subtract appends to out what is in a and not in b. In each, the spans must be in order and must not overlap.
func Subtract(out, a, b []Span) []Span {
	for _, s := range a {
		for len(b) > 0 && b[0].To <= s.From {
			b = b[1:]
		}
		for i := 0; i < len(b) && b[i].From < s.To; i++ {
			if b[i].From > s.From {
				out = append(out, Span{From: s.From, To: b[i].From})
			}
			s.From = b[i].To
		}
		if s.From < s.To {
			out = append(out, s)
		}
	}
	return out
}
