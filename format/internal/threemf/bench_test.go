package threemf

import (
	"archive/zip"
	"fmt"
	"math"
	"strings"
	"testing"
)

// terrain is an object with a grid of side×side vertices, written as slicers do, and with a colour for each if asked.
func terrain(id, side int, colored bool) string {
	var text strings.Builder
	if colored {
		fmt.Fprintf(&text, `<m:colorgroup id="%d">`, 1000+id)
		for i := range side * side {
			fmt.Fprintf(&text, "<m:color color=\"#%06X\"/>\n", i*40503&0xffffff)
		}
		text.WriteString("</m:colorgroup>")
	}
	fmt.Fprintf(&text, "<object id=\"%d\"><mesh><vertices>\n", id)
	for i := range side * side {
		x, y := float64(i%side), float64(i/side)
		fmt.Fprintf(&text, "     <vertex x=\"%.9g\" y=\"%.9g\" z=\"%.9g\"/>\n", x/7+math.Sin(y), y/7+math.Cos(x), math.Sin(x*y/1000))
	}
	text.WriteString("</vertices><triangles>\n")
	for i := range side * (side - 1) {
		for _, v := range [][3]int{{i, i + 1, i + side}, {i + 1, i + side + 1, i + side}} {
			if i%side == side-1 {
				break
			}
			fmt.Fprintf(&text, `     <triangle v1="%d" v2="%d" v3="%d"`, v[0], v[1], v[2])
			if colored {
				fmt.Fprintf(&text, ` pid="%d" p1="%d" p2="%d" p3="%d"`, 1000+id, v[0], v[1], v[2])
			}
			text.WriteString("/>\n")
		}
	}
	return text.String() + "</triangles></mesh></object>"
}

func BenchmarkRead(b *testing.B) {
	for _, c := range []struct {
		name        string
		parts, side int
		colored     bool
	}{
		{"small", 1, 20, false},
		{"medium", 1, 316, false},
		{"large", 1, 1000, false},
		{"large-colored", 1, 500, true},
		{"many-parts", 200, 40, false},
	} {
		b.Run(c.name, func(b *testing.B) {
			part, parts, build := modelXML(terrain(1, c.side, c.colored), ""), files{}, ""
			for i := range c.parts {
				parts[fmt.Sprintf("3D/%d.model", i)] = part
				build += fmt.Sprintf(`<item p:path="/3D/%d.model" objectid="1"/>`, i)
			}
			data := parts.with(rootPart, modelXML("", build)).zip(zip.Deflate)
			b.SetBytes(int64(c.parts * len(part)))
			b.ReportAllocs()
			for b.Loop() {
				if _, _, err := readBytes(data); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
