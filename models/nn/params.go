// Package nn holds named parameters and the plain layers that models share.
package nn

import (
	"errors"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"

	"factmill/models/tensor"
	"factmill/models/weights"
)

// Param is a named tensor that outlives sessions.
type Param struct {
	Name  string
	Value tensor.Tensor
	// Pretrained parameters learn more slowly than new ones.
	Pretrained bool
	// Fixed parameters always come from the base encoder, and are never stored.
	Fixed bool
	// Frozen parameters are stored, but do not learn in this run.
	Frozen bool
	// Shared parameters belong to another model, which frees them.
	Shared bool
}

// Source gives a stored tensor by name, if it has one.
type Source func(name string) (array weights.Array, found bool, err error)

// FileSource reads the tensors of a file under the names that rename gives them.
func FileSource(file *weights.File, rename func(string) string) Source {
	stored := map[string]string{}
	for _, name := range file.Names() {
		stored[rename(name)] = name
	}
	return func(name string) (weights.Array, bool, error) {
		if _, ok := stored[name]; !ok {
			return weights.Array{}, false, nil
		}
		array, err := file.Read(stored[name])
		return array, true, err
	}
}

// Params collects a model's parameters while it is built, inside a session.
type Params struct {
	// Sources are asked for each parameter in turn.
	Sources []Source
	// Base is the pretrained encoder, which supplies the fixed parameters.
	Base Source
	// Fresh lets a parameter that no source has start from Base or Seed. Otherwise that is an error.
	Fresh bool
	Seed  uint64
	// Freeze, if set, chooses the parameters that do not learn.
	Freeze func(name string) bool
	// Shared holds another model's frozen parameters, to use in place of copies.
	Shared map[string]Param

	All []Param
	err error
}

// Init draws the starting value of a parameter's i-th element.
type Init func(random *rand.Rand, i int) float32

// Normal draws values with the given standard deviation.
func Normal(deviation float64) Init {
	return func(random *rand.Rand, _ int) float32 { return float32(random.NormFloat64() * deviation) }
}

// Constant starts every element at one value.
func Constant(value float32) Init { return func(*rand.Rand, int) float32 { return value } }

// New returns a parameter. With a nil init it is pretrained, and a source must have it.
func (p *Params) New(name string, init Init, shape ...int) tensor.Tensor {
	return p.add(Param{Name: name, Pretrained: init == nil, Frozen: p.Freeze != nil && p.Freeze(name)}, init, shape)
}

// Fixed returns a pretrained parameter that never learns. origin identifies Base, so that
// the models which stand on the same one hold a single copy. It may be empty.
func (p *Params) Fixed(origin, name string, shape ...int) tensor.Tensor {
	param := Param{Name: name, Pretrained: true, Fixed: true, Frozen: true}
	if _, lent := p.Shared[name]; lent || origin == "" {
		return p.add(param, nil, shape)
	}
	key := tableKey{origin, name, tensor.Here().String()}
	if table, found := tables.join(key); found {
		param.Value = table
		p.All = append(p.All, param)
	} else if table := p.add(param, nil, shape); p.err == nil {
		tables.offer(key, table)
	}
	return p.All[len(p.All)-1].Value
}

func (p *Params) add(param Param, init Init, shape []int) tensor.Tensor {
	if shared, found := p.Shared[param.Name]; found {
		shared.Shared = true
		p.All = append(p.All, shared)
		return shared.Value
	}
	defer tensor.Open().Close()
	value, err := p.value(param, init, shape)
	if err != nil {
		if p.err == nil {
			p.err = fmt.Errorf("weight %s: %w", param.Name, err)
		}
		value = tensor.Zeros(1)
	}
	param.Value = value.Persist(!param.Frozen)
	p.All = append(p.All, param)
	return param.Value
}

var elementTypes = map[string]tensor.Type{"F32": tensor.Float32, "F16": tensor.Float16, "BF16": tensor.BFloat16}

// FromArray makes a float32 tensor of stored floats, inside a session.
func FromArray(array weights.Array) tensor.Tensor {
	return tensor.FromBytes(array.Data, elementTypes[array.DType], array.Shape...).As(tensor.Float32)
}

func (p *Params) value(param Param, init Init, shape []int) (tensor.Tensor, error) {
	sources := p.Sources
	if param.Fixed || param.Pretrained && p.Fresh {
		sources = append(slices.Clip(sources), p.Base)
	}
	for _, source := range sources {
		array, found, err := source(param.Name)
		if err != nil {
			return tensor.Tensor{}, err
		}
		if !found {
			continue
		}
		if _, known := elementTypes[array.DType]; !known || !slices.Equal(array.Shape, shape) {
			return tensor.Tensor{}, fmt.Errorf("stored as %s %v, and the model needs floats of shape %v", array.DType, array.Shape, shape)
		}
		return FromArray(array), nil
	}
	if init == nil || !p.Fresh {
		return tensor.Tensor{}, errors.New("missing from the checkpoint")
	}
	// Seeding by name keeps a layer's start the same when others come and go.
	stream := fnv.New64a()
	stream.Write([]byte(param.Name))
	random := rand.New(rand.NewPCG(p.Seed, stream.Sum64()))
	values := make([]float32, tensor.Count(shape))
	for i := range values {
		values[i] = init(random, i)
	}
	return tensor.FromFloats(values, shape...), nil
}

// Done ends building: it lets go of the sources and returns the first fault.
func (p *Params) Done() error {
	p.Sources, p.Base = nil, nil
	return p.err
}

// Export copies out the wanted parameters, or all if that is nil, as "F16" or "F32", inside a session. Fixed ones never go.
func (p *Params) Export(dtype string, wanted func(name string) bool) map[string]weights.Array {
	arrays := map[string]weights.Array{}
	for _, param := range p.All {
		if !param.Fixed && (wanted == nil || wanted(param.Name)) {
			arrays[param.Name] = weights.Array{DType: dtype, Shape: param.Value.Shape(), Data: param.Value.Bytes(elementTypes[dtype])}
		}
	}
	return arrays
}

// Free releases every parameter that is not shared.
func (p *Params) Free() {
	for _, param := range p.All {
		if !param.Shared && (!param.Fixed || tables.leave(param.Value)) {
			param.Value.Free()
		}
	}
	p.All = nil
}
