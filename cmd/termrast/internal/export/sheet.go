package export

import (
	"image"
	"image/color"
	"math"

	"example.com/termrast/camera"
	"example.com/termrast/cmd/termrast/internal/fields"
	"example.com/termrast/cmd/termrast/internal/viewport"
	"example.com/termrast/framebuffer"
	"example.com/termrast/internal/printable"
)

// Tile is one picture of a sheet, or the reason why there is none.
type Tile struct {
	// Label and Problem are printable.
	Label, Problem string
	// Draw replaces every pixel of dst. It is nil if there is a Problem.
	Draw   func(dst *framebuffer.Buffer, backdrop viewport.Backdrop)
	Legend *fields.Legend
}

// Sheet is a grid of labelled pictures.
type Sheet struct {
	Count int
	// Tile is called once for each tile, in order, and its result is soon dropped.
	Tile func(i int) Tile
	// Background fills what the tiles do not.
	Background color.RGBA
	// Legend, if set, is for all the tiles.
	Legend *fields.Legend
}

// SixViews returns a sheet of the model from each side, all at one scale. The
// projection is parallel unless the settings give a field of view. It calls drawn with each view.
func SixViews(vp *viewport.Viewport, drawn func(*framebuffer.Buffer)) Sheet {
	views := [...]camera.View{camera.Front, camera.Right, camera.Top, camera.Back, camera.Left, camera.Bottom}
	vp.Settings.Eye, vp.Settings.Ortho = nil, vp.Settings.Ortho || vp.Settings.FOV == 0
	frame := func(view camera.View, aspect float64) camera.Camera {
		vp.Settings.View = view
		vp.Frame(aspect)
		return vp.Camera
	}
	return Sheet{len(views), func(i int) Tile {
		return Tile{Label: views[i].String(), Draw: func(dst *framebuffer.Buffer, backdrop viewport.Backdrop) {
			farthest := 0.0
			for _, view := range views {
				farthest = max(farthest, frame(view, dst.Aspect()).Distance())
			}
			own := frame(views[i], dst.Aspect())
			vp.Camera, vp.Backdrop = own.Zoom(own.Distance()/farthest), backdrop
			vp.Draw(dst, viewport.Final)
			drawn(dst)
		}}
	}, vp.Settings.Background, vp.Legend()}
}

// Size returns a size in pixels that suits the sheet.
func (s Sheet) Size() image.Point {
	const wide, widest, smallTile, largeTile = 1600, 8192, 256, 512
	columns := int(math.Ceil(math.Sqrt(float64(s.Count))))
	tile := min(max(wide/columns, smallTile), largeTile, widest/columns)
	return image.Pt(columns, s.rows(columns)).Mul(tile)
}

func (s Sheet) rows(columns int) int { return (s.Count + columns - 1) / columns }

// columns returns how many tiles in a row leave the most room for a square in each.
func (s Sheet) columns(width, height int) int {
	best, room := 1, 0
	for columns := 1; columns <= s.Count; columns++ {
		if side := min(width/columns, height/s.rows(columns)); side > room {
			best, room = columns, side
		}
	}
	return best
}

// PNG returns the sheet as a file.
func (s Sheet) PNG(size image.Point, progress func(fraction float64)) []byte {
	picture := framebuffer.New(size.X, size.Y)
	s.Draw(picture, progress)
	return PNG(picture)
}

// Draw replaces every pixel of dst with the sheet.
func (s Sheet) Draw(dst *framebuffer.Buffer, progress func(fraction float64)) {
	dst.Clear(s.Background)
	dst = WithLegend(dst, s.Legend)
	columns := s.columns(dst.Width(), dst.Height())
	size := image.Pt(dst.Width()/columns, dst.Height()/s.rows(columns))
	text := newLabeler(size)
	for i := range s.Count {
		progress(float64(i) / float64(s.Count))
		tile, area := s.Tile(i), image.Rectangle{Max: size}.Add(image.Pt(i%columns*size.X, i/columns*size.Y))
		picture, caption := area, area
		if below := 5 * text.line / 2; 2*below <= size.Y {
			picture.Max.Y -= below
		} else {
			tile.Label = "" // it would crowd out the picture
		}
		caption.Min.Y, caption.Max.Y = picture.Max.Y, area.Max.Y-text.line // nearer to its own picture than to the next
		picture = picture.Inset(min(text.line/4, size.X/16, size.Y/16))    // keeps legends apart
		tile.drawInto(WithLegend(dst.Sub(picture), tile.Legend), viewport.AnyBackdrop)
		text.write(dst, caption, labelInk, printable.Shorten(tile.Label, text.room(area), text.width))
		text.write(dst, picture, problemInk, wrap(tile.Problem, text.room(area), picture.Dy()/text.line-1, text.width)...)
	}
}

func (t Tile) drawInto(dst *framebuffer.Buffer, backdrop viewport.Backdrop) {
	if t.Draw != nil && !dst.Rect.Empty() {
		t.Draw(dst, backdrop)
	}
}
