// Package diff compares the shapes of two poses, however they are cut into triangles and nodes.
//
// Each pose becomes one surface, in a space that they share. Each face is then held against the other
// surface, to find the patches that lie off it (classify.go). Those give the greatest distance
// (distance.go), tell where to look for added and removed material (volume.go), and make the picture.
package diff

import (
	"cmp"
	"context"
	"math"

	"example.com/termrast/geom"
	"example.com/termrast/internal/parallel"
	"example.com/termrast/scene"
)

// Result is how two poses differ, in the units of the old one.
type Result struct {
	// Added and Removed are volumes, or nil unless both sides are solids or empty. They are within
	// about 0.1% of their sum, or 1% where noise makes up the change.
	Added, Removed *float64
	// Distance is the Hausdorff distance, within 0.1%: the greatest from any point of either surface
	// to the other. It is 0 if that is within Tolerance, and infinite if just one side is empty.
	Distance float64
	// Tolerance is the distance that writing coordinates with six digits can make.
	Tolerance float64
	// Unit is the symbol of the unit, if either scene names one that holds for both.
	Unit string
	// Converted reports that the new pose was turned and scaled to the old one's up axis and unit.
	Converted bool

	before, after *surface
	// origin is where the surfaces' origin is in the old pose's world.
	origin geom.Vec3
	// like is the scene whose axis and unit the result has.
	like *scene.Scene
}

// Differs reports whether the shapes are not the same.
func (r *Result) Differs() bool { return r.Distance > 0 }

// Units says how far the units that two scenes name are believed.
type Units bool

const (
	// Nominal units may only be those of a format, so the new pose is scaled if that makes the bounds agree.
	Nominal Units = false
	// Stated units are the files' own, so the poses are compared at their physical sizes.
	Stated Units = true
)

// Compare returns how after differs from before. It counts what is not hidden, and negative parts. The
// result uses ctx for as long as it lives.
func Compare(ctx context.Context, before, after *scene.Pose, units Units) (*Result, error) {
	oldBox, newBox := before.Bounds(), after.Bounds()
	r := &Result{like: before.Scene}
	toOld := conversion(before.Scene, after.Scene, oldBox, newBox, units)
	r.Unit, r.Converted = before.Scene.Unit, toOld != geom.Identity()
	switch {
	case r.Unit != "":
	case math.Abs(toOld.Det()-1) > 1e-6:
		r.Unit = assumedUnit
	case after.Scene.Unit != "m" || oldBox.Empty(): // glTF says metres of whatever numbers it is given
		r.Unit = after.Scene.Unit
	}
	switch {
	case !oldBox.Empty():
		r.origin = before.Instances[0].World.Column(3)
	case !newBox.Empty():
		r.origin, r.like = after.Instances[0].World.Column(3), after.Scene
	default:
		return r, nil
	}
	r.Tolerance = tolerance(oldBox.Union(newBox.Transformed(toOld)), oldBox)

	var errs [2]error
	toShared := geom.Translation(r.origin.Scale(-1))
	parallel.Each(2, func(i int) {
		if i == 0 {
			r.before, errs[i] = newSurface(ctx, before, toShared, r.Tolerance)
		} else {
			r.after, errs[i] = newSurface(ctx, after, toShared.Mul(toOld), r.Tolerance)
		}
	})
	if err := cmp.Or(errs[0], errs[1]); err != nil {
		return nil, err
	}
	r.before.other, r.after.other = r.after, r.before
	r.Distance = math.Inf(1)
	if !oldBox.Empty() && !newBox.Empty() {
		r.Distance = max(r.before.classify(ctx), r.after.classify(ctx))
		r.Distance = r.after.farthest(ctx, r.before.farthest(ctx, r.Distance))
	}
	if r.Distance <= r.Tolerance {
		r.Distance = 0
	}
	if err := cmp.Or(r.measureVolumes(ctx), ctx.Err()); err != nil {
		return nil, err
	}
	return r, nil
}

// tolerance allows for six digits in the greatest coordinate, but never for more than a ten-thousandth
// of the model, as survey coordinates would have it. The old model sets it, so that a far addition hides no small change.
func tolerance(both, old geom.Box) float64 {
	box := old
	if !(old.Size().Len() > 0) || old.Empty() {
		box = both
	}
	size := box.Size().Len()
	return max(1e-5*min(max(box.Min.Len(), box.Max.Len(), size), 10*size), math.SmallestNonzeroFloat32)
}

// assumedUnit is that of most files that name none.
const assumedUnit = "mm"

// conversion returns the transform from the new scene's axes and unit to the old one's. Some exporters
// convert coordinates to those of their format and others keep the numbers, so it is whichever makes the bounds agree best.
// Only stated units leave no choice of scale.
func conversion(before, after *scene.Scene, oldBox, newBox geom.Box, units Units) geom.Matrix {
	turns, scales := []geom.Quat{{}}, []float64{1}
	if before.Up.Abs() != after.Up.Abs() {
		turns = append(turns, geom.AxisAngle(after.Up.Vec().Cross(before.Up.Vec()), math.Pi/2))
	}
	if from, to := scene.Metres(cmp.Or(after.Unit, assumedUnit)), scene.Metres(cmp.Or(before.Unit, assumedUnit)); from*to > 0 {
		if units == Stated {
			scales = nil
		}
		scales = append(scales, from/to)
	}
	best, least := geom.Compose(geom.Vec3{}, turns[0], geom.V(scales[0], scales[0], scales[0])), math.Inf(1)
	for _, turn := range turns {
		for _, scale := range scales {
			m := geom.Compose(geom.Vec3{}, turn, geom.V(scale, scale, scale))
			box := newBox.Transformed(m)
			// A conversion must be clearly better, since an edit moves the bounds too.
			if gap := box.Min.Sub(oldBox.Min).Len() + box.Max.Sub(oldBox.Max).Len(); gap < least/2-1e-4*oldBox.Size().Len() {
				best, least = m, gap
			}
		}
	}
	return best
}
