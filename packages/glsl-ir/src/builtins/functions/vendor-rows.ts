/**
 * Vendors' built-in functions, each of which is one SPIR-V instruction. A row is one of `notation.ts` for one name, then the
 * instruction, then what SPIR-V must declare. The instruction is its opcode and its operands:
 *
 * - `{F|S|U|B}` in an opcode chooses by the class of the first argument. `set:2` is of an extended instruction set.
 * - `7` is a literal, `%7` a constant, `%origin` two zeros and `$0` an argument. With no operands, the arguments stand in order.
 * - `$0:image` leaves out the sampler, and `$0:texel` points into the image, at the next argument.
 * - `$0+A+B` decorates the texture's variable with `A`, and the sampler's with `B`.
 */
import { isNumeric, type Type } from '@tepui/core';
import { explicitVertex, needsOf, quadControl, tileImage } from '../../language/vendor-needs.js';
import { ordered } from './invocation-rows.js';
import { entriesOf, type Row } from './notation.js';
import type { BuiltinSignature, SpirvInstruction, SpirvOperand } from './signature.js';

type VendorRow = readonly [...Required<Row>, instruction: string, needs: string];

const subgroup = '%3';
/** The scope and the semantics of a plain atomic function: the device, and relaxed. */
const relaxed = '%1 %0';
const scans = ['', 'Inclusive', 'Exclusive'];
const numbers = 'floats ints uints';

function amdBallot(): VendorRow[] {
  const [where, set] = ['AMD_shader_ballot', 'SPV_AMD_shader_ballot'];
  const opcodes = { min: '{F|S|U}Min', max: '{F|S|U}Max', add: '{F|I|I}Add' };
  const reductions = Object.entries(opcodes).flatMap(([name, opcode]) =>
    scans.flatMap((scan, operation) =>
      ['', 'NonUniform'].map((form): VendorRow => {
        const instruction = `Group${opcode}${form && `${form}AMD`} ${subgroup} ${operation} $0`;
        return [
          `${name}Invocations${scan && `${scan}Scan`}${form}AMD`,
          'T(T)',
          numbers,
          where,
          instruction,
          `Groups ${set}`,
        ];
      }),
    ),
  );
  return [
    ...reductions,
    ['swizzleInvocationsAMD', 'T(T, constant uvec4)', 'float int uint', where, `${set}:1`, set],
    ['swizzleInvocationsMaskedAMD', 'T(T, constant uvec3)', 'float int uint', where, `${set}:2`, set],
    ['writeInvocationAMD', 'T(T, T, uint)', 'float int uint', where, `${set}:3`, set],
    ['mbcntAMD', 'uint(uint64_t)', '', where, `${set}:4`, set],
  ];
}

function partitioned(): VendorRow[] {
  const where = 'NV_shader_subgroup_partitioned';
  const needs = `GroupNonUniformPartitionedNV SPV_${where}`;
  const bitwise = '{|Bitwise|Bitwise|Logical}';
  const opcodes = {
    Add: '{F|I|I}',
    Mul: '{F|I|I}',
    Min: '{F|S|U}',
    Max: '{F|S|U}',
    And: bitwise,
    Or: bitwise,
    Xor: bitwise,
  };
  const reductions = Object.entries(opcodes).flatMap(([name, prefix]) =>
    scans.map((scan, operation): VendorRow => {
      const instruction = `GroupNonUniform${prefix}${name} ${subgroup} ${6 + operation} $0 $1`;
      const bases = prefix === bitwise ? 'ints uints bool' : numbers;
      return [`subgroupPartitioned${scan}${name}NV`, 'T(T, uvec4)', bases, where, instruction, needs];
    }),
  );
  return [
    ...reductions,
    ['subgroupPartitionNV', 'uvec4(T)', `${numbers} bool`, where, 'GroupNonUniformPartitionNV', needs],
  ];
}

function halfAtomics(): VendorRow[] {
  const minMax16 = 'AtomicFloat16MinMaxEXT SPV_EXT_shader_atomic_float_min_max';
  const add16 = 'AtomicFloat16AddEXT SPV_EXT_shader_atomic_float16_add SPV_EXT_shader_atomic_float_add';
  const operations = [
    ['Add', 'AtomicFAddEXT', add16],
    ['Min', 'AtomicFMinEXT', minMax16],
    ['Max', 'AtomicFMaxEXT', minMax16],
    ['Exchange', 'AtomicExchange', ''],
  ];
  const shapes = { int: '1D', ivec2: '2D 1DArray', ivec3: '3D 2DArray Cube CubeArray' };
  const [vectors, scalars] = ['NV_shader_atomic_fp16_vector', 'vulkan EXT_shader_atomic_float2'];
  const withOrder = (...[names, prototype, bases, where, ...rest]: VendorRow): VendorRow => {
    const [, longer, , gates = ''] = ordered([names, prototype, bases, where], 3);
    return [names, longer, bases, gates, ...rest];
  };
  const rows = operations.flatMap(([name, opcode, scalarNeeds]): VendorRow[] => {
    const onMemory = `${opcode} $0 ${relaxed} $1`;
    const needs = `AtomicFloat16VectorNV SPV_${vectors}`;
    const scalar: VendorRow = [`atomic${name}`, 't(memory t, t)', 'float16', scalars, onMemory, scalarNeeds];
    const onVectors = ['f16vec2', 'f16vec4'].flatMap((type): VendorRow[] => [
      [`atomic${name}`, `${type}(memory ${type}, ${type})`, '', vectors, onMemory, needs],
      ...Object.entries(shapes).flatMap(([coordinate, names]) =>
        names.split(' ').map((shape): VendorRow => {
          const prototype = `${type}(image${shape}, ${coordinate}, ${type})`;
          return [`imageAtomic${name}`, prototype, '', vectors, `${opcode} $0:texel ${relaxed} $2`, needs];
        }),
      ),
    ]);
    return [scalar, withOrder(...scalar), ...onVectors];
  });
  return [
    ...rows,
    withOrder('atomicLoad', 't(memory t)', 'float16', scalars, `AtomicLoad $0 ${relaxed}`, ''),
    withOrder('atomicStore', 'void(memory t, t)', 'float16', scalars, `AtomicStore $0 ${relaxed} $1`, ''),
  ];
}

function fragmentMasks(): VendorRow[] {
  const [where, needs] = ['AMD_shader_fragment_mask', 'FragmentMaskAMD SPV_AMD_shader_fragment_mask'];
  return ['', 'i', 'u'].flatMap((sign) =>
    [`${sign}sampler2DMS, ivec2`, `${sign}sampler2DMSArray, ivec3`, `${sign}subpassInputMS`].flatMap(
      (place): VendorRow[] => {
        const [address, next] = place.includes(',') ? ['$0:image $1', '$2'] : ['$0:image %origin', '$1'];
        return [
          ['fragmentMaskFetchAMD', `uint(${place})`, '', where, `FragmentMaskFetchAMD ${address}`, needs],
          ['fragmentFetchAMD', `${sign}vec4(${place}, uint)`, '', where, `FragmentFetchAMD ${address} ${next}`, needs],
        ];
      },
    ),
  );
}

function imageProcessing(): VendorRow[] {
  const [first, second] = ['QCOM_image_processing', 'QCOM_image_processing2'];
  const blockMatch = (name: string, where: string, marks: string, needs: string) =>
    ['SAD', 'SSD'].map((measure): VendorRow => {
      const instruction = `ImageBlockMatch${name}${measure}QCOM $0${marks} $1 $2${marks} $3 $4`;
      const prototype = 'vec4(sampler2D, uvec2, sampler2D, uvec2, uvec2)';
      return [
        `textureBlockMatch${name}${measure}QCOM`,
        prototype,
        '',
        where,
        instruction,
        `TextureBlockMatchQCOM SPV_${first}${needs}`,
      ];
    });
  const [texture, moreNeeds] = ['+BlockMatchTextureQCOM', ` TextureBlockMatch2QCOM SPV_${second}`];
  return [
    ...['1D', '2D'].map((shape): VendorRow => {
      const instruction = 'ImageSampleWeightedQCOM $0 $1 $2+WeightTextureQCOM';
      return [
        'textureWeightedQCOM',
        `vec4(sampler2D, vec2, sampler${shape}Array)`,
        '',
        first,
        instruction,
        `TextureSampleWeightedQCOM SPV_${first}`,
      ];
    }),
    [
      'textureBoxFilterQCOM',
      'vec4(sampler2D, vec2, vec2)',
      '',
      first,
      'ImageBoxFilterQCOM',
      `TextureBoxFilterQCOM SPV_${first}`,
    ],
    ...blockMatch('', first, texture, ''),
    ...blockMatch('Gather', second, texture, moreNeeds),
    ...blockMatch('Window', second, `${texture}+BlockMatchSamplerQCOM`, moreNeeds),
  ];
}

// prettier-ignore
const rows = (): VendorRow[] => [
  ...amdBallot(), ...partitioned(), ...halfAtomics(), ...fragmentMasks(), ...imageProcessing(),
  ['cubeFaceIndexAMD', 'float(vec3)', '', 'AMD_gcn_shader', 'SPV_AMD_gcn_shader:1', 'SPV_AMD_gcn_shader'],
  ['cubeFaceCoordAMD', 'vec2(vec3)', '', 'AMD_gcn_shader', 'SPV_AMD_gcn_shader:2', 'SPV_AMD_gcn_shader'],
  ['timeAMD', 'uint64_t()', '', 'AMD_gcn_shader', 'SPV_AMD_gcn_shader:3', 'SPV_AMD_gcn_shader'],
  ['interpolateAtVertexAMD', 'T(reference T, constant uint)', 'float float16 int uint', 'AMD_shader_explicit_vertex_parameter frag', `${explicitVertex}:1`, explicitVertex],
  ['subgroupQuadAll', 'bool(bool)', '', 'EXT_shader_quad_control', 'GroupNonUniformQuadAllKHR', quadControl],
  ['subgroupQuadAny', 'bool(bool)', '', 'EXT_shader_quad_control', 'GroupNonUniformQuadAnyKHR', quadControl],
  ...['', 'int'].flatMap((sample): VendorRow[] => [
    ['depthAttachmentReadEXT', `float(${sample})`, '', 'EXT_shader_tile_image frag', 'DepthAttachmentReadEXT', tileImage('Depth')],
    ['stencilAttachmentReadEXT', `uint(${sample})`, '', 'EXT_shader_tile_image frag', 'StencilAttachmentReadEXT', tileImage('Stencil')],
    ...['', 'i', 'u'].map((sign): VendorRow =>
      ['colorAttachmentReadEXT', `${sign}vec4(${sign}attachmentEXT${sample && ', int'})`, '', 'EXT_shader_tile_image frag', 'ColorAttachmentReadEXT', tileImage('Color')]),
  ]),
];

function operandOf(word: string): SpirvOperand {
  if (word === '%origin') return { constant: [0, 0] };
  if (word.startsWith('%')) return { constant: [Number(word.slice(1))] };
  if (!word.startsWith('$')) return { literal: Number(word) };
  const [head, ...marks] = word.slice(1).split('+');
  const [argument, as] = head.split(':') as [string, ('image' | 'texel')?];
  return { argument: Number(argument), as, marks };
}

function instructionOf([, , , , text, needs]: VendorRow, types: readonly Type[]): SpirvInstruction {
  const first = types.at(0);
  const choice = first && isNumeric(first) ? ['float', 'int', 'uint', 'bool'].indexOf(first.class) : 0;
  const [name, ...words] = text.replace(/\{(.*?)\}/, (_, choices: string) => choices.split('|')[choice]).split(' ');
  const [opcode, instructionSet] = name.split(':').reverse() as [string, string?];
  const operands = words.length > 0 ? words.map(operandOf) : types.map((_, argument) => ({ argument }));
  return { instructionSet, opcode, operands, needs: needsOf(needs) };
}

/** Every name in the rows is like this, so that a shader that calls none of them does not pay for making the rows. */
const vendorName = /(AMD|NV|QCOM|ReadEXT)$|^subgroupQuadA|^(a|imageA)tomic/;

let allRows: readonly VendorRow[] | undefined;
const overloads = new Map<string, readonly BuiltinSignature[]>();

export function vendorFunctionNames(): string[] {
  return (allRows ??= rows()).map(([name]) => name);
}

function overloadsOf(row: VendorRow): BuiltinSignature[] {
  const [[name, expand]] = entriesOf([[row[0], row[1], row[2], row[3]]], 'spirv');
  return expand(name).map((signature) => {
    const types = signature.parameters.map(({ type }) => type);
    return { ...signature, spirv: instructionOf(row, types) };
  });
}

export function vendorOverloads(name: string): readonly BuiltinSignature[] {
  if (!vendorName.test(name)) return [];
  const found = overloads.get(name) ?? (allRows ??= rows()).filter((row) => row[0] === name).flatMap(overloadsOf);
  if (found.length > 0) overloads.set(name, found);
  return found;
}
