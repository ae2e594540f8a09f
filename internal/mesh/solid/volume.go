package solid

// The gross volume, the sum over bodies, is exact by the divergence theorem. It is the volume of
// every object that is not tangled, cut, or near another. For the rest, [Integrate] estimates what
// overlaps and cutters take away. The gross volume along the same lines is a control variate:
// its error is known, and corrects the estimate. Where no line finds an overlap the result is exact.

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"example.com/termrast/geom"
)

// Volume is a volume in the world.
type Volume struct {
	Value float64
	// Estimated reports that something overlaps, so that Value is right only to within 0.1%.
	Estimated bool
}

// maxLines is where an estimate of a few bodies gives up and says so.
const maxLines = 1 << 24

// leastHits is how many lines must meet a body before an estimate is trusted, since few meet a slender one.
const leastHits = 2048

// measureVolume returns the surface's volume in its own space. At least so many lines look for overlaps.
func (s *surface) measureVolume(ctx context.Context, lines int) (Volume, error) {
	if s.tangled || s.crossesItself(ctx, lines) {
		return estimate(ctx, []*placed{place(s, Object{World: geom.Identity()}, 0)})
	}
	return Volume{Value: s.gross()}, nil
}

func (s *surface) gross() (sum float64) {
	for _, b := range s.bodies {
		sum += b.volume
	}
	return sum
}

// volumeOf returns the volume of the union of objects, or nil if they enclose none.
// Calls that run at the same time must have no object in common.
func (m *Model) volumeOf(objects []*placed) (*Volume, error) {
	if !enclose(objects) {
		return nil, nil
	}
	objects = slices.DeleteFunc(slices.Clone(objects), func(p *placed) bool { return p.Negative })
	boxes := make([]geom.Box, len(objects))
	for i, p := range objects {
		boxes[i] = p.worldBox
	}
	var sum Volume
	var failure error
	add := func(v Volume, err error) {
		sum, failure = Volume{sum.Value + v.Value, sum.Estimated || v.Estimated}, cmp.Or(failure, err)
	}
	var crowd []*placed
	for i, crowded := range overlapping(m.ctx, boxes) {
		if crowded {
			crowd = append(crowd, objects[i])
		} else {
			add(objects[i].netVolume(m.ctx))
		}
	}
	if len(crowd) > 0 {
		add(estimate(m.ctx, crowd))
	}
	if failure != nil {
		return nil, failure
	}
	return &sum, nil
}

// netVolume returns the object's volume less its cutters.
func (p *placed) netVolume(ctx context.Context) (v Volume, err error) {
	switch {
	case p.net != nil:
		return *p.net, nil
	case len(p.cutters) > 0:
		v, err = estimate(ctx, []*placed{p})
	default:
		v, err = p.volume()
		v.Value *= math.Abs(p.World.Det())
	}
	if err == nil {
		p.net = &v
	}
	return v, err
}

// estimate returns the volume of the union of objects, less their cutters.
func estimate(ctx context.Context, objects []*placed) (Volume, error) {
	regions, gross, weight := regionsOf(objects)
	in, err := newInterior(ctx, objects)
	if err != nil || len(regions) == 0 {
		return Volume{}, err
	}
	var hits atomic.Int64
	newIntegrand := func() Integrand {
		probe := in.Probe()
		return func(origin, direction geom.Vec3) (lost, gross float64) {
			for _, s := range probe.Spans(origin, direction) {
				lost -= s.To - s.From
			}
			if len(probe.crossings) > 0 && hits.Load() < leastHits {
				hits.Add(1)
			}
			return lost + probe.gross, probe.gross
		}
	}
	for e := range Integrate(ctx, regions, newIntegrand) {
		// Until the lines agree with the gross volume, they have missed something.
		miss, size := gross-e.Y, weight+math.Abs(e.X)
		settled := hits.Load() >= leastHits && math.Abs(miss) <= min(4*math.Sqrt(e.YY)+1e-6*size, 0.05*size)
		slope := e.XY / (e.YY + 1e-300)
		value, variance := gross-(e.X+slope*miss), e.XX-slope*e.XY
		switch {
		case settled && math.Abs(e.X) <= 1e-7*weight:
			return Volume{Value: gross}, nil
		case settled && math.Sqrt(max(variance, 0)) <= 2e-4*value+1e-7*size: // 0.1% is five standard errors
			return Volume{max(value, 0), true}, nil
		}
		if e.Lines > maxLines+256*len(regions) {
			break
		}
	}
	return Volume{}, cmp.Or(ctx.Err(), fmt.Errorf("%w to find the volume to within 0.1%%", ErrTooComplex))
}

// regionsOf returns boxes that cover the objects' material, their gross volume, and the sum of the boxes' weights.
func regionsOf(objects []*placed) (regions []Region, gross, weight float64) {
	for _, p := range objects {
		scale, bodies := math.Abs(p.World.Det()), p.bodies
		if len(bodies)*len(objects) > 1<<22 && len(objects) > 1 { // a coarser cover takes more lines, but less memory
			bodies = []body{{box: p.box, volume: p.gross()}}
		}
		for _, b := range bodies {
			// A body of no volume is most often a sheet with two sides, but it may be shells that cancel.
			own := scale * cmp.Or(math.Abs(b.volume), 1e-6*math.Pow(b.box.Size().Len(), 3))
			if own > 0 {
				regions = append(regions, Region{b.box.Transformed(p.World), own})
				gross, weight = gross+b.volume*scale, weight+own
			}
		}
	}
	return regions, gross, weight
}
