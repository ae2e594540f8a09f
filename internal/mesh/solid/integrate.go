package solid

// A volume is the integral, over a plane, of the length that parallel lines have inside it. The
// lines are oblique, so that length changes continuously even across thin walls along the axes.
//
// The integral is taken by stratified, randomised quasi-Monte Carlo (Owen, "Monte Carlo Theory, Methods
// and Examples", chapters 8 and 17). A k-d tree cuts the footprint of the regions into strata, which get
// lines by weight. Each stratum runs Roberts's R2 sequence twice, with two random shifts, and the
// difference between the runs gives the variance. The seed is fixed, so results repeat.

import (
	"context"
	"iter"
	"math"
	"math/rand/v2"

	"example.com/termrast/geom"
	"example.com/termrast/internal/mesh/bvh"
	"example.com/termrast/internal/parallel"
)

// Region is a box in which an integral may have about Weight, which is positive.
// Weights guide the lines: poor ones cost time, but bias nothing.
type Region struct {
	Box    geom.Box
	Weight float64
}

// Integrand returns two lengths along a line, in lengths of its direction.
type Integrand func(origin, direction geom.Vec3) (x, y float64)

// Estimate holds the two volumes, their covariances, and how many lines they took.
type Estimate struct {
	X, Y, XX, XY, YY float64
	Lines            int
}

// Integrate yields ever better estimates, each from twice the lines of the last, until ctx ends. The integrand
// must be 0 on lines that miss every region. Each goroutine gets its own from newIntegrand.
func Integrate(ctx context.Context, regions []Region, newIntegrand func() Integrand) iter.Seq[Estimate] {
	return func(yield func(Estimate) bool) {
		plane := newProjection(regions)
		strata := stratify(plane.footprints(regions))
		for lines := max(1024, 2*len(strata)); len(strata) > 0; lines *= 2 {
			parallel.Spans(len(strata), 16, func(from, to int) {
				integrand := newIntegrand()
				for i := from; i < to; i++ {
					share := 0.9*strata[i].weight + 0.1/float64(len(strata))
					strata[i].sample(ctx, &plane, int(math.Ceil(share*float64(lines))), integrand)
				}
			})
			if ctx.Err() != nil || !yield(total(strata)) {
				return
			}
		}
	}
}

// projection maps space along direction to the plane through origin that the unit vectors u and v span.
type projection struct{ origin, u, v, direction geom.Vec3 }

// newProjection looks along the regions' thinnest axis, so that what is long has a footprint that fills its rectangle.
func newProjection(regions []Region) projection {
	var size geom.Vec3
	for _, r := range regions {
		size = size.Add(r.Box.Size().Unit().Scale(r.Weight))
	}
	thin := geom.GreatestAxis(size.Scale(-1))
	u, v := thin.Next().Vec(), thin.Next().Next().Vec()
	return projection{regions[0].Box.Center(), u, v, u.Scale(Oblique.X).Add(v.Scale(Oblique.Y)).Add(thin.Vec())}
}

// rectangle is a part of the plane.
type rectangle struct{ low, high [2]float64 }

func (r rectangle) area() float64 { return (r.high[0] - r.low[0]) * (r.high[1] - r.low[1]) }

// footprint is the rectangle that holds a region's projection, and its share of all weight for each unit of area.
type footprint struct {
	rectangle
	density float64
}

func (p *projection) footprints(regions []Region) []footprint {
	u, v, _ := bvh.Shear(p.direction)
	var sum float64
	for _, r := range regions {
		sum += r.Weight
	}
	footprints := make([]footprint, len(regions))
	for i, r := range regions {
		center, half := r.Box.Center().Sub(p.origin), r.Box.Size().Scale(0.5)
		for k, row := range [...]geom.Vec3{u, v} {
			reach := row.Abs().Dot(half)
			footprints[i].low[k], footprints[i].high[k] = row.Dot(center)-reach, row.Dot(center)+reach
		}
		footprints[i].density = r.Weight / sum / footprints[i].area()
	}
	return footprints
}

// stratum is a rectangle with its share of all weight, and the state of its two runs.
type stratum struct {
	rectangle
	weight       float64
	lines        int
	points, sums [2][2]float64
}

// stratify returns rectangles that cover the footprints and do not overlap.
func stratify(footprints []footprint) (strata []stratum) {
	const fewest = 256 // enough for the variance to be trusted
	random, negligible := rand.New(rand.NewPCG(1, 2)), 1/float64(4*len(footprints)+4*fewest)
	var split func(cell rectangle, footprints []footprint, depth int)
	split = func(cell rectangle, footprints []footprint, depth int) {
		var weight, square float64
		cover, count := rectangle{cell.high, cell.low}, 0
		for i, s := range footprints {
			for k := range 2 {
				s.low[k], s.high[k] = max(s.low[k], cell.low[k]), min(s.high[k], cell.high[k])
			}
			if !(s.low[0] < s.high[0] && s.low[1] < s.high[1]) {
				continue
			}
			for k := range 2 {
				cover.low[k], cover.high[k] = min(cover.low[k], s.low[k]), max(cover.high[k], s.high[k])
			}
			weight, square = weight+s.density*s.area(), square+s.density*s.density*s.area()
			footprints[i], footprints[count] = footprints[count], footprints[i]
			count++
		}
		uneven := square*cover.area() > 3*weight*weight
		switch {
		case count == 0:
		case depth < 200 && (weight > 1.5/fewest || uneven && weight > negligible):
			k := 0
			if cover.high[1]-cover.low[1] > cover.high[0]-cover.low[0] {
				k = 1
			}
			lower, upper := cover, cover
			lower.high[k] = (cover.low[k] + cover.high[k]) / 2
			upper.low[k] = lower.high[k]
			split(lower, footprints[:count], depth+1)
			split(upper, footprints[:count], depth+1)
		default:
			shifts := [2][2]float64{{random.Float64(), random.Float64()}, {random.Float64(), random.Float64()}}
			strata = append(strata, stratum{rectangle: cover, weight: weight, points: shifts})
		}
	}
	inf := math.Inf(1)
	split(rectangle{[2]float64{-inf, -inf}, [2]float64{inf, inf}}, footprints, 0)
	return strata
}

// sample takes each run on until it has this many lines.
func (s *stratum) sample(ctx context.Context, plane *projection, lines int, integrand Integrand) {
	const plastic = 1.324717957244746 // the real root of x³ = x + 1
	for ; s.lines < lines && ctx.Err() == nil; s.lines++ {
		for run := range s.points {
			var at [2]float64
			for k, step := range [...]float64{1 / plastic, 1 / plastic / plastic} {
				_, s.points[run][k] = math.Modf(s.points[run][k] + step)
				// The tent transform makes the integrand periodic, which such a sequence needs to converge quickly.
				at[k] = s.low[k] + (s.high[k]-s.low[k])*math.Abs(2*s.points[run][k]-1)
			}
			x, y := integrand(plane.origin.Add(plane.u.Scale(at[0])).Add(plane.v.Scale(at[1])), plane.direction)
			s.sums[run][0] += x
			s.sums[run][1] += y
		}
	}
}

func total(strata []stratum) (e Estimate) {
	for i := range strata {
		s := &strata[i]
		scale, a, b := s.area()/float64(2*s.lines), s.sums[0], s.sums[1]
		dx, dy := (a[0]-b[0])*scale, (a[1]-b[1])*scale
		e = Estimate{e.X + (a[0]+b[0])*scale, e.Y + (a[1]+b[1])*scale, e.XX + dx*dx, e.XY + dx*dy, e.YY + dy*dy, e.Lines + 2*s.lines}
	}
	return e
}
