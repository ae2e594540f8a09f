package scene

import (
	"math"
	"runtime"

	"example.com/termrast/geom"
	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/parallel"
)

const (
	// sieveSide is the number of columns along each side of a sieve.
	sieveSide = 64
	// maxOutline is the most points that a sieve keeps.
	maxOutline = 2 * sieveSide * sieveSide
	// outlineWork is roughly the most points that Outline places in the world.
	outlineWork = 1 << 21
)

// Outline returns at most 8192 points in the world that frame the model: over
// the whole of one of Scene.Animations, or for any other index as it stands now.
// Few vertices are returned as they are; of many, the outermost, to within about
// 2% of the model's size. It leaves the pose unchanged.
func (p *Pose) Outline(animation int) []geom.Vec3 {
	o := outliner{hulls: map[*Mesh][]geom.Vec3{}}
	if animation < 0 || animation >= len(p.Scene.Animations) {
		o.add(p, outlineWork)
		return sifted(o.points)
	}
	clip := p.Clone()
	cost := 1 + 64*len(clip.Instances) + len(clip.nodes)
	for i := range clip.Instances {
		if in := &clip.Instances[i]; in.Deformed {
			cost += len(in.Positions)
		}
	}
	steps, duration := min(max(outlineWork/2/cost, 16), 64), p.Scene.Animations[animation].Duration()
	for step := range steps + 1 {
		before := clip.Version
		if clip.Set(animation, duration*float64(step)/float64(steps)); step == 0 || clip.Version != before {
			o.add(clip, outlineWork/4/steps)
		}
	}
	return sifted(o.points)
}

// outliner gathers the outer points of instances.
type outliner struct {
	points []geom.Vec3
	// hulls holds the outer points of each rigid mesh.
	hulls map[*Mesh][]geom.Vec3
}

// add places about budget points. An instance whose share is too small for its hull gives its box.
func (o *outliner) add(p *Pose, budget int) {
	for i := range p.Instances {
		in := &p.Instances[i]
		if in.Hidden {
			continue
		}
		// Half of the budget goes by mesh, so that a landscape does not share alike with its trees.
		share := 8 + budget/2/len(p.Instances) + budget/2/len(p.shapes)/p.shapes[in.Mesh].instances
		points, box := p.drawn(in)
		hull, known := o.hulls[in.Mesh]
		switch {
		case share < min(len(points), 128):
			corners := box.Corners()
			hull = corners[:]
		case in.Deformed || !known:
			hull = hullOf(points, box, min(int(math.Sqrt(float64(share/2))), sieveSide), share)
			if !in.Deformed {
				o.hulls[in.Mesh] = hull
			}
		}
		o.points = grow.By(o.points, len(hull))
		for _, point := range hull {
			if point = in.World.Point(point); point.Finite() {
				o.points = append(o.points, point)
			}
		}
		if len(o.points) > 8*maxOutline {
			o.points = append(o.points[:0], sifted(o.points)...)
		}
	}
}

func sifted(points []geom.Vec3) []geom.Vec3 {
	box := geom.EmptyBox()
	for _, p := range points {
		if !box.Contains(p) {
			box = box.With(p)
		}
	}
	return hullOf(points, box, sieveSide, maxOutline)
}

// hullOf returns all the points if there are few enough, or else those that a sieve keeps.
func hullOf[T float32 | float64](points []geom.Vector[T], box geom.Box, side, few int) []geom.Vec3 {
	if len(points) <= min(few, maxOutline) {
		hull := make([]geom.Vec3, len(points))
		for i, p := range points {
			hull[i] = p.Wide()
		}
		return hull
	}
	size := max(4*spanSize, len(points)/runtime.GOMAXPROCS(0)+1)
	sieves := make([]*sieve, (len(points)+size-1)/size)
	parallel.Spans(len(points), size, func(from, to int) {
		sieves[from/size] = newSieve(box, side)
		pour(sieves[from/size], points[from:to])
	})
	for _, other := range sieves[1:] {
		pour(sieves[0], other.kept())
	}
	return sieves[0].kept()
}

// sieve cuts a box into columns along its longest side, and keeps the two end points of each.
type sieve struct {
	// toGrid gives a point's column in X and Y, and its place along the column in Z.
	toGrid geom.Matrix
	side   int
	ends   [][2]float64
	points [][2]geom.Vec3
}

func newSieve(box geom.Box, side int) *sieve {
	size, long := box.Size(), geom.Y
	for _, axis := range [...]geom.Axis{geom.Z, geom.X} {
		if size.Dot(axis.Vec()) > size.Dot(long.Vec()) {
			long = axis
		}
	}
	s := &sieve{side: side, ends: make([][2]float64, side*side), points: make([][2]geom.Vec3, side*side)}
	for row, axis := range [...]geom.Axis{long.Next(), long.Next().Next(), long} {
		v := axis.Vec().Scale((float64(side) - 0.001) / max(size.Dot(axis.Vec()), 1e-100))
		s.toGrid[row] = [4]float64{v.X, v.Y, v.Z, -v.Dot(box.Min)}
	}
	for i := range s.ends {
		s.ends[i] = [2]float64{math.Inf(1), math.Inf(-1)}
	}
	return s
}

func pour[T float32 | float64](s *sieve, points []geom.Vector[T]) {
	for _, point := range points {
		p := point.Wide()
		grid := s.toGrid.Point(p)
		column := min(uint(int(grid.Y)*s.side+int(grid.X)), uint(len(s.ends)-1))
		ends := &s.ends[column]
		if grid.Z < ends[0] {
			ends[0], s.points[column][0] = grid.Z, p
		}
		if grid.Z > ends[1] {
			ends[1], s.points[column][1] = grid.Z, p
		}
	}
}

func (s *sieve) kept() []geom.Vec3 {
	kept := make([]geom.Vec3, 0, 2*len(s.ends))
	for i, ends := range s.ends {
		if ends[0] <= ends[1] {
			kept = append(kept, s.points[i][:]...)
		}
	}
	return kept
}
