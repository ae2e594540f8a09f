// Package twins holds the vector code of the kernels that are not a loop over independent lanes.
//
// Each is written once, in the intermediate representation and for any width of vector, and is
// the twin of the Go function of its name in package kernel. That package's tests compare the two.
package twins

import (
	"go/constant"
	"go/types"

	"example.com/termrast/internal/kernel/gen/ir"
)

// twin is a kernel's code and the widths of vector that it is worth having in.
type twin struct {
	build  func(*builder)
	widths []int
}

var (
	narrow = []int{4, 8}
	all    = []int{4, 8, 16}

	twins = map[string]twin{
		"anyVisible":             {anyVisible, all},
		"assemble":               {assemble, all},
		"copyRows":               {copyRows, all},
		"coveredBlocks":          {coveredBlocks, narrow},
		"cullByOutcodes":         {cullByOutcodes, all},
		"cullSmall":              {cullSmall, all},
		"fill":                   {func(f *builder) { fill(f, keepNearest) }, all},
		"fillLayers":             {func(f *builder) { fill(f, insertLayer) }, all},
		"fillWinding":            {func(f *builder) { fill(f, countWinding) }, narrow},
		"filter":                 {filter, all},
		"gatherCornersUnchecked": {gatherCornersUnchecked, all},
		"gatherUnchecked":        {gatherUnchecked, all},
		"interpolate":            {interpolate, all},
		"listRays":               {listRays, all},
		"loadBlocks":             {loadBlocks, narrow},
		"packPlanes":             {packPlanes, narrow},
		"prefetch":               {prefetch, narrow},
		"storeBlocks":            {storeBlocks, narrow},
	}
)

// Widths returns the widths of vector that a kernel has code for.
func Widths(name string) []int { return twins[name].widths }

// Build writes the code of the kernel that fn names. pkg is package kernel.
func Build(fn *ir.Func, pkg *types.Package) {
	f := &builder{Func: fn, pkg: pkg}
	f.block = f.number("Lanes")
	twins[fn.Name].build(f)
}

// builder adds package kernel's types and constants to a function.
type builder struct {
	*ir.Func
	pkg *types.Package
	// block is the number of samples in a block.
	block int
}

// size returns the bytes that a named type takes.
func (f *builder) size(name string) int {
	return int(ir.Sizes.Sizeof(f.pkg.Scope().Lookup(name).Type()))
}

// number returns the value of a named constant.
func (f *builder) number(name string) int {
	n, _ := constant.Int64Val(f.pkg.Scope().Lookup(name).(*types.Const).Val())
	return int(n)
}

// offset returns where a field lies in a named struct.
func (f *builder) offset(name, field string) int {
	typ := f.pkg.Scope().Lookup(name).Type()
	_, path, _ := types.LookupFieldOrMethod(typ, false, f.pkg, field)
	offset, _ := ir.Field(typ.Underlying().(*types.Struct), path[0])
	return offset
}

// fields addresses the fields of a named struct.
type fields func(field string) ir.Address

func (f *builder) fields(name string, at ir.Address) fields {
	return func(field string) ir.Address { return at.Plus(f.offset(name, field)) }
}

func at(base *ir.Value) ir.Address { return ir.Address{Base: base} }

func (f *builder) load(from ir.Address) *ir.Value      { return f.Read(ir.Load, from) }
func (f *builder) broadcast(from ir.Address) *ir.Value { return f.Read(ir.Broadcast, from) }

// scaled returns a + b×scale.
func (f *builder) scaled(a, b *ir.Value, scale int) *ir.Value {
	return f.Op(ir.AddInt, a, f.Op(ir.MulInt, b, f.Int(scale)))
}

// accumulate applies an operation to a variable and a value, and assigns the result.
func (f *builder) accumulate(op ir.Op, variable, v *ir.Value) {
	f.Set(variable, f.Op(op, variable, v))
}

// pieces returns the offsets in bytes of the vectors that make up a block. On AVX-512 that one vector holds two.
func (f *builder) pieces() (offsets []int) {
	for lane := 0; lane < f.block; lane += f.Lanes {
		offsets = append(offsets, 4*lane)
	}
	return offsets
}

// transpose turns the 4×4 matrix in each quad of four vectors about its diagonal.
func (f *builder) transpose(v [4]*ir.Value) (out [4]*ir.Value) {
	for k, zip := range []ir.Op{ir.ZipLow, ir.ZipHigh} {
		a, b := f.Sized(zip, 4, v[0], v[1]), f.Sized(zip, 4, v[2], v[3])
		out[2*k], out[2*k+1] = f.Sized(ir.ZipLow, 8, a, b), f.Sized(ir.ZipHigh, 8, a, b)
	}
	return out
}
