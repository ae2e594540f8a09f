package format_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"example.com/termrast/format"
)

func ExampleRead() {
	square := "mtllib paint.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n"
	file, err := format.Read(context.Background(), strings.NewReader(square), "square", format.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(file.Format, "with", file.Scene.Nodes[0].Meshes[0].Count(), "triangles")
	fmt.Println(file.Warnings[0])
	// Output:
	// OBJ with 2 triangles
	// square: material file "paint.mtl": not found, as the model was not read from a folder
}
