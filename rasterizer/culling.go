package rasterizer

import (
	"image"
	"math"
	"slices"

	"example.com/termrast/rasterizer/internal/kernel"
)

// visibleGroup is one of an instance's groups that may be in the picture.
type visibleGroup struct {
	group    *group
	bounds   screenBounds
	instance int32
}

// screenBounds is the samples that a box can cover, and the nearest depth in it.
type screenBounds struct {
	image.Rectangle
	depth float32
}

func screenBoundsAt(e *kernel.ScreenBounds, i int) screenBounds {
	return screenBounds{image.Rectangle{image.Pt(int(e.Left[i]), int(e.Top[i])), image.Pt(int(e.Right[i]), int(e.Bottom[i]))}, e.Depth[i]}
}

// nearestFirst returns a key that sorts by depth, and then by index, which is its low half.
func nearestFirst(depth float32, index int) uint64 {
	return uint64(^math.Float32bits(depth))<<32 | uint64(index)
}

// cullInstances finds the groups that are in view and bins them, nearest first.
func (f *frame) cullInstances() {
	f.instances, f.groups, f.order, f.covered = f.instances[:0], f.groups[:0], f.order[:0], image.Rectangle{}
	for model, m := range f.models {
		for i, cm := range m.meshes {
			if i%4096 == 4095 && f.interrupted() {
				f.order = f.order[:0]
				break
			}
			if m.Pose.Instances[i].Hidden {
				continue
			}
			a, before := f.newInstance(model, i), len(f.groups)
			for first := 0; first < len(cm.groups); first += kernel.MaxBoxes {
				f.cullGroups(&a, &cm.boxes[first/kernel.MaxBoxes], cm.groups[first:min(first+kernel.MaxBoxes, len(cm.groups))])
			}
			if len(f.groups) > before {
				f.instances = append(f.instances, a)
			}
		}
	}
	slices.Sort(f.order)
	f.groupBins.reset(&f.grid)
	for _, key := range f.order {
		e := &f.groups[uint32(key)].bounds
		f.groupBins.add(&f.grid, int32(key), e.Min.Y, e.Max.Y)
		f.covered = f.covered.Union(e.Rectangle)
	}
}

func (f *frame) cullGroups(a *instance, boxes *kernel.Boxes, groups []group) {
	view, apron := a.view, f.grid.apron
	if f.cap.shows {
		view.Section = kernel.Linear{} // finding the cap takes what the section removes too
	}
	window := f.windowOf(image.Rect(0, 0, int(f.picture.Width), int(f.picture.Height)).Inset(-apron))
	kernel.FrustumCull(&f.bounds, boxes, &view, &window, len(groups))
	for i := range groups {
		if e := screenBoundsAt(&f.bounds, i); !e.Empty() {
			e.Rectangle = e.Sub(image.Pt(apron, apron))
			f.order = append(f.order, nearestFirst(e.depth, len(f.groups)))
			f.groups = append(f.groups, visibleGroup{&groups[i], e, int32(len(f.instances))})
		}
	}
}

// occluded reports whether nothing within bounds in the tile can show.
func (t *tile) occluded(e screenBounds) bool {
	stride := int(t.window.Width)
	return !kernel.AnyVisible(&t.target.Opaque.Depth[e.Min.Y*stride+e.Min.X], stride, e.Dx(), e.Dy(), e.depth)
}

// traversal is how much of the model a pass takes in.
type traversal uint8

const (
	unoccluded traversal = iota // what the opaque layer does not hide by then
	occludedToo
	sectionedToo // and what the section removes
)

// work returns a bound on the cost of drawing the cluster, for tile.spend.
func (v *clusterRef) work() int { return 64 + 4*v.bounds.Dx()*v.bounds.Dy() }

// traverse calls draw for each cluster of the passes that lies in the tile, roughly nearest first.
func (t *tile) traverse(passes pass, wanted traversal, draw func(*tile, clusterRef)) {
	if t.passes&passes == 0 {
		return
	}
	for _, it := range t.groups {
		a := &t.frame.instances[it.instance]
		if a.pass&passes == 0 {
			continue
		}
		inTile := screenBounds{it.bounds.Intersect(t.samples).Sub(t.samples.Min), it.bounds.depth}
		if inTile.Empty() || wanted == unoccluded && t.occluded(inTile) {
			continue
		}
		t.view = a.view
		if wanted == sectionedToo {
			t.view.Section = kernel.Linear{}
		}
		e, count := &t.bounds, 0
		kernel.FrustumCull(e, &it.group.boxes, &t.view, &t.window, len(it.group.clusters))
		var order [kernel.MaxBoxes]uint64
		for i := range it.group.clusters {
			if e.Left[i] < e.Right[i] && e.Top[i] < e.Bottom[i] {
				order[count] = nearestFirst(e.Depth[i], i)
				count++
			}
		}
		slices.Sort(order[:count])
		for k, key := range order[:count] {
			if k+1 < count {
				it.group.prefetch(int(uint32(order[k+1])))
			}
			i := int(uint32(key))
			v := clusterRef{instance: a, group: it.group, index: i, bounds: screenBoundsAt(e, i), clip: e.Clip[i] != 0}
			if t.spend(v.work()) {
				return
			}
			if wanted != unoccluded || !t.occluded(v.bounds) {
				draw(t, v)
			}
		}
	}
}
