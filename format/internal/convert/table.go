package convert

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"example.com/termrast/geom"
	"example.com/termrast/scene"
)

// Converter is a format that another program turns into one that we read.
type Converter struct {
	Name string
	// Extensions are in lower case, without the dot. Those in Rare mostly belong to other kinds of file.
	Extensions, Rare []string
	Program          *Program
	// links reports whether a file may make the program read other files. It is nil if none can.
	links func(data []byte) bool
	// restore, if set, gives a converted scene the axes and units that the file's data states.
	restore func(s *scene.Scene, data []byte)
}

// Table lists the converters.
//
// assimp takes the importer that alone claims a file's extension. If none does, or several, it tries all on
// the content. So a row without links must have extensions that exactly one importer claims in every
// version, and that importer must open no other file. This was checked in the source of 5.2.5 and 6.0.5.
var Table = []*Converter{
	{Name: "FBX", Extensions: []string{"fbx"}, Program: assimp, restore: restoreFBX},
	{Name: "DAE", Extensions: []string{"dae", "zae"}, Program: assimp, restore: restoreMeasured},
	{Name: "3DS", Extensions: []string{"3ds"}, Rare: []string{"prj"}, Program: assimp, restore: restoreTurned},
	{Name: "AC", Extensions: []string{"ac", "ac3d"}, Rare: []string{"acc"}, Program: assimp},
	{Name: "AMF", Extensions: []string{"amf"}, Program: assimp, restore: restoreAMF},
	{Name: "ASE", Extensions: []string{"ase"}, Rare: []string{"ask"}, Program: assimp, restore: restoreTurned},
	{Name: "ASSBIN", Rare: []string{"assbin"}, Program: assimp},
	{Name: "B3D", Extensions: []string{"b3d"}, Program: assimp},
	{Name: "BLEND", Extensions: []string{"blend"}, Program: assimp, restore: upIs(geom.Z)},
	{Name: "BVH", Rare: []string{"bvh"}, Program: assimp},
	{Name: "COB", Extensions: []string{"cob"}, Rare: []string{"scn"}, Program: assimp, restore: upIs(geom.Z)},
	{Name: "CSM", Rare: []string{"csm"}, Program: assimp, restore: upIs(geom.Z)},
	{Name: "DXF", Extensions: []string{"dxf"}, Program: assimp, restore: restoreDXF},
	{Name: "HMP", Extensions: []string{"hmp"}, Program: assimp, restore: upIs(geom.Z)},
	{Name: "IFC", Extensions: []string{"ifc", "ifczip"}, Program: assimp, restore: restoreMeasured},
	{Name: "IRRMESH", Extensions: []string{"irrmesh"}, Program: assimp},
	{Name: "LWO", Extensions: []string{"lwo", "lxo"}, Program: assimp},
	{Name: "MD2", Extensions: []string{"md2"}, Program: assimp, restore: restoreTurned},
	{Name: "MD5MESH", Extensions: []string{"md5mesh"}, Program: assimp, restore: restoreTurned},
	{Name: "MDC", Extensions: []string{"mdc"}, Program: assimp, restore: restoreTurned},
	{Name: "MS3D", Extensions: []string{"ms3d"}, Program: assimp},
	{Name: "NDO", Extensions: []string{"ndo"}, Program: assimp},
	{Name: "OGEX", Extensions: []string{"ogex"}, Program: assimp, restore: restoreOGEX},
	{Name: "PMX", Extensions: []string{"pmx"}, Program: assimp},
	{Name: "Q3O", Extensions: []string{"q3o", "q3s"}, Program: assimp},
	{Name: "RAW", Rare: []string{"raw"}, Program: assimp},
	{Name: "SIB", Extensions: []string{"sib"}, Program: assimp},
	{Name: "SMD", Extensions: []string{"smd"}, Rare: []string{"vta"}, Program: assimp, restore: upIs(geom.Z)},
	{Name: "TER", Rare: []string{"ter"}, Program: assimp, restore: upIs(geom.Z)},
	{Name: "X", Rare: []string{"x"}, Program: assimp},
	{Name: "XGL", Extensions: []string{"xgl", "zgl"}, Program: assimp},

	{Name: "NFF", Extensions: []string{"nff"}, Rare: []string{"enff"}, Program: assimp, links: mentions("mtable")},
	{Name: "X3D", Extensions: []string{"x3d"}, Program: assimp, links: mentions("inline")},
	// These load other files as a rule, or have an extension that some versions of assimp do not claim.
	{Name: "BSP", Rare: []string{"bsp", "pk3"}, Program: assimp, links: always, restore: upIs(geom.Z)},
	{Name: "IQM", Extensions: []string{"iqm"}, Program: assimp, links: always, restore: restoreTurned},
	{Name: "IRR", Rare: []string{"irr"}, Program: assimp, links: always},
	{Name: "LWS", Rare: []string{"lws"}, Program: assimp, links: always},
	{Name: "M3D", Rare: []string{"m3d"}, Program: assimp, links: always},
	{Name: "MD3", Extensions: []string{"md3"}, Program: assimp, links: always, restore: restoreTurned},
	{Name: "MDL", Rare: []string{"mdl"}, Program: assimp, links: always, restore: restoreTurned},
	{Name: "Ogre", Extensions: []string{"mesh.xml"}, Rare: []string{"mesh"}, Program: assimp, links: always},
	{Name: "Unreal", Rare: []string{"3d", "uc"}, Program: assimp, links: always, restore: upIs(geom.NegZ)}, // assimp mirrors z
	{Name: "VRML", Rare: []string{"wrl", "x3db"}, Program: assimp, links: always},

	// The words are the entities through which an assembly names the files of its parts, and their short forms.
	{
		Name: "STEP", Extensions: []string{"step", "stp"}, Program: occtDraw,
		links: mentions("document_file", "dcmfl", "external_identification", "apexia", "with_associated_documents", "pdwad"),
	},
	{Name: "OpenSCAD", Extensions: []string{"scad"}, Program: openSCAD, links: always, restore: upIs(geom.Z)},
}

// For returns the converter for an extension, or nil.
func For(extension string) *Converter {
	for _, c := range Table {
		if slices.Contains(c.Extensions, extension) || slices.Contains(c.Rare, extension) {
			return c
		}
	}
	return nil
}

func always([]byte) bool { return true }

// mentions returns a test for text that has one of some words in any letter case, or is in an encoding that may hide them.
func mentions(words ...string) func([]byte) bool {
	return func(data []byte) bool {
		text := bytes.ToLower(data)
		has := func(word string) bool { return bytes.Contains(text, []byte(word)) }
		return has("\x00") || slices.ContainsFunc(words, has)
	}
}

// Misnamed returns an error for a file that begins as a converter's format does. It is for one whose extension chose none.
func Misnamed(head []byte) error {
	has := func(signature string) bool { return bytes.HasPrefix(head, []byte(signature)) }
	mentions := func(word string) bool { return bytes.Contains(head[:min(len(head), 1024)], []byte(word)) }
	var extension string
	switch {
	case has("Kaydara FBX Binary"), has("; FBX"):
		extension = "fbx"
	case has("BLENDER"):
		extension = "blend"
	case has("<") && mentions("<COLLADA"):
		extension = "dae"
	case has("<") && mentions("<X3D"):
		extension = "x3d"
	case has("<") && mentions("<amf"):
		extension = "amf"
	case has("ISO-10303-21") && mentions("'IFC"):
		extension = "ifc"
	case has("ISO-10303-21"):
		extension = "step"
	default:
		return nil
	}
	name := strings.ToUpper(extension)
	return fmt.Errorf("its content is %s, which is converted only from a file whose name ends in .%s", name, extension)
}
