package diff

// Along a line, what is added is the new spans of material less the old, and the reverse is what
// is removed. Both are bounded by changed faces, so lines are cast only through those, and a small
// change to a large part is measured as well as a large one.

import (
	"context"
	"fmt"
	"math"
	"slices"

	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh/solid"
	"example.com/termrast/internal/parallel"
)

// measureVolumes sets Added and Removed if both sides are solids or empty.
func (r *Result) measureVolumes(ctx context.Context) error {
	before, after := r.before, r.after
	switch {
	case before.Count() == 0 || after.Count() == 0:
		return r.measureLoneSide(ctx)
	case before.interior == nil || after.interior == nil:
		return nil
	}
	r.Added, r.Removed = new(0.0), new(0.0)
	regions := append(before.regions(), after.regions()...)
	if !r.Differs() || len(regions) == 0 {
		return nil
	}
	newIntegrand := func() solid.Integrand {
		oldProbe, newProbe := before.interior.Probe(), after.interior.Probe()
		var rest []solid.Span
		// length leaves out the slivers between surfaces that are the same but for rounding.
		length := func(a, b []solid.Span) (sum float64) {
			rest = solid.Subtract(rest[:0], a, b)
			for _, s := range rest {
				if s.To-s.From > r.Tolerance/2 {
					sum += s.To - s.From
				}
			}
			return sum
		}
		return func(origin, direction geom.Vec3) (added, removed float64) {
			was, is := before.spans(oldProbe, origin, direction), after.spans(newProbe, origin, direction)
			return length(is, was), length(was, is)
		}
	}
	growth := after.interior.Gross()/math.Abs(after.toPose.Det()) - before.interior.Gross()
	for e := range solid.Integrate(ctx, regions, newIntegrand) {
		// The difference of the two is known exactly where nothing overlaps. If the lines agree with it, it corrects them.
		miss, variance := growth-(e.X-e.Y), e.XX-2*e.XY+e.YY
		if math.Abs(miss) <= 4*math.Sqrt(variance) && variance > 0 {
			e.X, e.Y = e.X+miss*(e.XX-e.XY)/variance, e.Y+miss*(e.XY-e.YY)/variance
			e.XX = (e.XX*e.YY - e.XY*e.XY) / variance
			e.YY = e.XX
		}
		*r.Added, *r.Removed = max(e.X, 0), max(e.Y, 0)
		deviation, sum := math.Sqrt(max(e.XX, e.YY, 0)), *r.Added+*r.Removed
		// Noise on a fine mesh would take minutes to measure as closely as an edit.
		patient := e.Lines < 1<<18 && e.Lines*(before.Count()+after.Count()) < 1<<34
		switch {
		case e.Lines < 1<<14 || sum == 0 && patient:
		case deviation <= 2.5e-4*sum || deviation <= 2.5e-3*sum && !patient:
			return nil
		case e.Lines > 1<<24:
			return fmt.Errorf("the change is %w to find its volume to within 1%%", solid.ErrTooComplex)
		}
	}
	return nil
}

// measureLoneSide serves a file that was added or deleted.
func (r *Result) measureLoneSide(ctx context.Context) error {
	side, all, none := r.after, &r.Added, &r.Removed
	if side.Count() == 0 {
		side, all, none = r.before, none, all
	}
	report, err := side.pose.Measure(ctx)
	if report.Volume != nil {
		*all, *none = report.Volume, new(0.0)
	}
	return err
}

// regions returns boxes about what has changed, each weighted by its area times its distance from the other surface.
func (s *surface) regions() (regions []solid.Region) {
	const facesInRegion = 64
	spans := parallel.Map(s.Count(), func(from, to int) (regions []solid.Region) {
		for i := from; i < to; i += facesInRegion {
			region := solid.Region{Box: geom.EmptyBox()}
			for _, face := range s.Order[i:min(i+facesInRegion, to)] {
				st := &s.states[face]
				if !st.changed || st.split {
					continue
				}
				a, b, c := s.Corners(face)
				if !region.Box.Contains(a) || !region.Box.Contains(b) || !region.Box.Contains(c) {
					// A face that is far from the others starts a region of its own.
					if region.Weight > 0 && a.Sub(region.Box.Center()).Len() > 2*(region.Box.Size().Len()+b.Sub(a).Len()+c.Sub(a).Len()) {
						regions, region = append(regions, region), solid.Region{Box: geom.EmptyBox()}
					}
					region.Box = region.Box.With(a).With(b).With(c)
				}
				region.Weight += polygon{a, b, c}.area() * max(float64(st.gap), s.tolerance)
			}
			if region.Weight > 0 {
				regions = append(regions, region)
			}
		}
		return regions
	})
	regions = slices.Concat(spans...)
	for _, p := range s.patches {
		if weight := p.area() * float64(p.gap); p.changed && weight > 0 {
			regions = append(regions, solid.Region{Box: geom.BoxAbout(p.polygon), Weight: weight})
		}
	}
	return regions
}
