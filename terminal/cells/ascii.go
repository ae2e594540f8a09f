package cells

import "image"

// A cell with an edge in it gets the stroke that follows the edge. Its direction is the dominant eigenvector of
// the structure tensor (Bigün and Granlund, 1987). Any other cell gets a character as dense as its ink.

// shades go from little ink to much. None of them looks like a stroke.
const shades = ".:;+*o#%@"

// Shade returns the character by which [ASCII] shows a share of ink, from 0 to 255.
func Shade(ink int) rune { return rune(shades[min(max(ink, 0)*len(shades)/256, len(shades)-1)]) }

// ascii draws a row of cells in ASCII: strokes along edges, and shades between them.
func (d *drawing) ascii(cells []Cell, from image.Point) {
	for i := range cells {
		at := from.Add(image.Pt(i, 0))
		area := d.pixels(at, ASCII)
		var (
			edge           stroke
			covered        uint
			cover, density int
		)
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for x := area.Min.X; x < area.Max.X; x++ {
				k := d.index(x, y)
				s := d.samples[k]
				if s.cover == 0 {
					continue
				}
				covered |= 1 << (2*(y-area.Min.Y) + x - area.Min.X)
				cover, density = cover+int(s.cover), density+d.density(s)
				if d.outlined(k) || d.creased(k) {
					edge.add(d, k, y-area.Min.Y)
				}
			}
		}
		r, n := ' ', area.Dx()*area.Dy()
		switch {
		case edge.pixels > 1, edge.pixels == 1 && cover < 160*n:
			r = edge.rune()
		case cover >= 48*n:
			r = Shade(density / n)
		default:
			covered = 0
		}
		cells[i] = Cell{Rune: r, Style: d.style(area, covered)}
	}
}

// creased says whether a sample lies on the inky side of a sharp step inside a shape.
func (d *drawing) creased(i int) bool {
	s := d.samples
	return d.laplacian(i) > 9 && s[i-1].cover&s[i+1].cover&s[i-d.stride].cover&s[i+d.stride].cover == 255
}

// A stroke sums the edge pixels of a cell: their rows, and the structure tensor of the slopes around them.
type stroke struct{ pixels, rows, xx, xy, yy int }

func (s *stroke) add(d *drawing, i, row int) {
	s.pixels, s.rows = s.pixels+1, s.rows+row
	height := func(i int) int { return int(d.samples[i].cover) + int(d.samples[i].ink) }
	// Slopes are taken at the pixel's corners, as a thin line has none in its middle.
	for _, k := range [4]int{i - d.stride - 1, i - d.stride, i - 1, i} {
		falling, rising := height(k+d.stride+1)-height(k), height(k+1)-height(k+d.stride)
		x, y := falling+rising, falling-rising
		s.xx, s.xy, s.yy = s.xx+x*x, s.xy+x*y, s.yy+y*y
	}
}

func (s *stroke) rune() rune {
	// These are the cosine and sine of twice the slope's angle, times its strength.
	upright, slanted := s.xx-s.yy, 2*s.xy
	slant, level := max(slanted, -slanted), (2*s.rows+s.pixels)*3/(8*s.pixels)
	switch {
	case s.pixels == 1:
		return rune("'.."[level])
	case 5*(slant+max(upright, -upright)) < s.xx+s.yy:
		return '+'
	case 3*upright > 4*slant:
		return '|'
	case -4*upright > 3*slant:
		return rune(`"-_`[level])
	case slanted > 0:
		return '/'
	}
	return '\\'
}
