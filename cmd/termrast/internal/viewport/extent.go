package viewport

import (
	"slices"
	"sync"

	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// extents measures the space that the visible parts take, in each clip and on first use.
// Its pose stays as the file stores it, whatever moment is drawn.
type extents struct {
	pose  *scene.Pose
	clips map[int]*extent
}

func newExtents(pose *scene.Pose) *extents { return &extents{pose, map[int]*extent{}} }

// extent is the space that the stored pose or a whole clip takes: all of it, and that of its subject.
type extent struct {
	outline, subjectOutline func() []geom.Vec3
	bounds, subjectBounds   func() geom.Box
}

func (e *extents) of(clip int) *extent {
	if x := e.clips[clip]; x != nil {
		return x
	}
	x := &extent{outline: sync.OnceValue(func() []geom.Vec3 { return e.pose.Outline(clip) })}
	x.bounds = sync.OnceValue(func() geom.Box {
		if clip == scene.Stored {
			return boxOrOrigin(e.pose.Bounds())
		}
		return boxOrOrigin(geom.BoxAbout(x.outline()))
	})
	subject := sync.OnceValue(func() []geom.Vec3 { return findSubject(e.pose, clip, geom.BoxAbout(x.outline())) })
	x.subjectOutline = func() []geom.Vec3 {
		if subject() == nil {
			return x.outline()
		}
		return subject()
	}
	x.subjectBounds = sync.OnceValue(func() geom.Box {
		if subject() == nil {
			return x.bounds()
		}
		return geom.BoxAbout(subject())
	})
	e.clips[clip] = x
	return x
}

func boxOrOrigin(box geom.Box) geom.Box {
	if box.Empty() {
		return geom.Box{}
	}
	return box
}

// extent returns the space of the stored pose or, once a time is set, of the whole clip.
func (vp *Viewport) extent() *extent { return vp.extents.of(vp.Moment().Clip) }

// Bounds returns the box about all the visible parts.
func (vp *Viewport) Bounds() geom.Box { return vp.extent().bounds() }

// Subject is [Viewport.Bounds] without stray points, invisible geometry or a vast floor.
func (vp *Viewport) Subject() geom.Box { return vp.extent().subjectBounds() }

// Outline returns points that frame the subject, its ground, and its print bed unless that would leave it small.
func (vp *Viewport) Outline() []geom.Vec3 {
	const leastShare = 0.5
	outline, bed := vp.extent().subjectOutline(), vp.bed()
	if len(bed) > 0 && vp.Subject().Size().Len() > leastShare*geom.BoxAbout(bed).Size().Len() {
		outline = slices.Concat(outline, bed)
	}
	if vp.Settings.Ground {
		rim := vp.ground().Rim()
		outline = slices.Concat(outline, rim[:])
	}
	return outline
}

// FullOutline returns points that frame everything that is drawn of the file.
func (vp *Viewport) FullOutline() []geom.Vec3 { return slices.Concat(vp.extent().outline(), vp.bed()) }
