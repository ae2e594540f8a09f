package source

import (
	"cmp"
	"image"
)

// ReadDataPicture decodes a file that [Source.ReadBuffer] allows, and whose pixels are numbers. Unlike a texture it is never shrunk.
func (s *Source) ReadDataPicture(name string) (*image.NRGBA, error) {
	data, err := s.ReadBuffer(name)
	if err != nil {
		return nil, err
	}
	p, err := openPicture(name, data)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(s.ctx.Err(), s.Unpack(4*area(p.size))); err != nil {
		return nil, err
	}
	return p.decode()
}
