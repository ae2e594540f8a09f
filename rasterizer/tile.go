package rasterizer

import (
	"image"
	"unsafe"

	"example.com/termrast/internal/grow"
	"example.com/termrast/internal/kernel"
	"example.com/termrast/internal/pixel"
)

const cacheLine = 64

// tile is one worker's memory, and the part of the picture that it is drawing.
// The kernels' arrays come first, which aligns them for vectors.
type tile struct {
	color             kernel.ColorBuffer
	vertices          kernel.Vertices
	staged, survivors kernel.Triangles
	setup             kernel.TriangleSetup
	oneSample         oneSampleBatch
	_                 [cacheLine - unsafe.Sizeof(oneSampleBatch{})%cacheLine]byte
	batch             batch
	_                 [cacheLine - unsafe.Sizeof(batch{})%cacheLine]byte
	staging           attributeStaging
	_                 [cacheLine - unsafe.Sizeof(attributeStaging{})%cacheLine]byte
	target            kernel.Target
	_                 [cacheLine - unsafe.Sizeof(kernel.Target{})%cacheLine]byte
	walk              walk

	frame *frame
	post  *postProcess
	// pixels is the tile in the picture. samples is what it draws for them, in the picture's samples.
	pixels, samples image.Rectangle
	window          kernel.Window
	subtrees        []*subtree // nearest first
	passes          pass       // that they need
	direct          bool       // whether it shades straight into the picture
	covered         bool       // whether each sample shows an opaque triangle, and there is nothing else

	// view is that of the cluster in hand, whose instance is viewed.
	view   kernel.View
	viewed *instance
	// allOutside and anyOutside combine its vertices' Outside, if it may need clipping.
	allOutside, anyOutside uint32
	pending                pendingTriangles
	// visible lists the triangles that gained a sample. A sample's ID is an index into it, times
	// kernel.PlanesSize, and the first entry stands for no triangle. planes has the attributes of so many as are prepared.
	visible  []triangleRef
	planes   [sets][]kernel.Planes
	prepared int
	// clusters holds those that visible triangles and points refer to.
	clusters []clusterRef
	queues   blockQueues
	// blank is how many samples of the opaque layer the last tile left clear.
	blank int
	// dithered is the number of samples that the batch is set up for.
	dithered int
	// work is what was done since the last poll.
	work int

	// These are made for the first frame that needs them.
	lists      *fragmentLists
	lines      *lineLayer
	fragments  *Fragments
	identities *identities
	capOwners  *capOwners
	wires      *wireCanvas
	splats     *splatQueue
	shadows    *shadowRows
}

func (t *tile) draw(index int) {
	f := t.frame
	t.moveTo(index)
	strokes := f.strokeBins[index/f.grid.columns]
	if len(t.subtrees) == 0 && len(strokes) == 0 {
		t.showBackground()
		return
	}
	t.direct = t.canDrawDirectly(len(strokes))
	t.clear()
	if f.cap.shows && t.passes&trianglePasses != 0 {
		t.drawCap()
	}
	if f.opt.Over {
		t.loadUnderlay()
	}
	t.fillOpaque()
	// Boxes reach into many tiles that their triangles miss.
	if len(t.visible) == 1 && t.showsOnlyOpaque() && len(strokes) == 0 && !f.opt.Edges {
		t.blank = t.size()
		t.showBackground()
		return
	}
	t.shadeOpaque()
	t.drawTranslucent()
	if f.opt.Mode == Wire && t.passes&opaquePass != 0 {
		t.drawWires()
		if len(strokes) == 0 && t.passes&linePass == 0 {
			return
		}
		t.reloadPixels()
	} else if f.opt.Mode == Fill && f.opt.Edges {
		t.drawEdges()
	}
	t.drawLines()
	for _, i := range strokes {
		if t.interrupted() {
			return
		}
		t.drawStroke(&f.strokes[i])
	}
	t.resolve()
}

// moveTo places the tile and lists what reaches into it.
func (t *tile) moveTo(index int) {
	f := t.frame
	t.pixels = f.grid.pixels(index)
	t.samples = image.Rectangle{t.pixels.Min.Mul(f.grid.samples), t.pixels.Max.Mul(f.grid.samples)}.Inset(-f.grid.apron)
	t.samples.Max.X += -t.samples.Dx() & (kernel.Lanes - 1)
	t.window = f.windowOf(t.samples)
	t.walk.begin(f, t.window)
	t.subtrees, t.passes = t.subtrees[:0], 0
	for _, i := range f.subtreeBins[index/f.grid.columns] {
		if s := &f.subtrees[i]; s.bounds.rectangle().Overlaps(t.samples) {
			t.subtrees = append(t.subtrees, s)
			t.passes |= s.passes
		}
	}
}

func (t *tile) size() int { return int(t.window.Width * t.window.Height) }

func (t *tile) clear() {
	if t.blank < t.size() {
		t.clearLayer(&t.target.Opaque)
	}
	t.blank = 0
	if !t.direct {
		grow.Fill(t.color[:t.size()], pixel.Word(t.frame.opt.Background))
	}
	if t.frame.identifies() || t.frame.opt.Target != nil && t.passes&linePass != 0 {
		lazily(&t.identities).clear(t.size())
	}
	t.target.Stride = t.window.Width
	if samples := t.frame.grid.samples; samples != t.dithered {
		t.batch.ditherFor(samples)
		t.dithered = samples
	}
}

func (t *tile) clearLayer(layer *kernel.Layer) {
	clear(layer.Depth[:t.size()])
	clear(layer.ID[:t.size()])
}

// pollEvery is how much work, in units of a few nanoseconds, a tile does between polls of Options.Interrupted.
const pollEvery = 1 << 16

// spend counts work that is about to be done, and reports whether the frame is interrupted.
func (t *tile) spend(work int) bool {
	t.work += work
	if t.work < pollEvery {
		return t.frame.stopped.Load()
	}
	t.work = 0
	return t.frame.interrupted()
}

// interrupted is for loops whose steps take up to a microsecond.
func (t *tile) interrupted() bool { return t.spend(64) }
