/** The functions on storage images and subpass inputs. */
import { Access, coordinateCount, numericType, type ImageType, type Type } from '@tepui/core';
import { voidType } from '@tepui/core/unstable';
import { hasMipmaps, imageTypes, plainShapes, sizeType } from './image-shapes.js';
import { gatesOf, input, type BuiltinParameter, type BuiltinSignature, type Entry } from './signature.js';

type Overload = readonly [result: Type, parameters: readonly BuiltinParameter[], gates?: string];

/** Names, gates, the memory qualifiers that rule the call out, and the overload for an image type if it has one. */
type ImageRow = readonly [names: string, gates: string, access: number, (type: ImageType) => Overload | undefined];

const int = numericType('int');
const texelOf = (type: ImageType) => numericType(type.texel, 4);

/** A cube array's faces and layers share one coordinate. */
function address({ dim, arrayed, multisampled }: ImageType): BuiltinParameter[] {
  const coordinate = input('coordinate', numericType('int', Math.min(coordinateCount(dim) + Number(arrayed), 3)));
  return multisampled ? [coordinate, input('sample', int)] : [coordinate];
}

function atomic(operands: number, integerGates: string, floatGates?: string): ImageRow[3] {
  return (type) => {
    const gates = type.texel === 'float' ? floatGates : integerGates;
    const data = input('data', numericType(type.texel));
    return gates ? [data.type, [...address(type), ...Array<BuiltinParameter>(operands).fill(data)], gates] : undefined;
  };
}

function sparseLoad(type: ImageType): Overload | undefined {
  if (type.dim === '1d' || type.dim === 'buffer') return undefined;
  return [int, [...address(type), { type: texelOf(type), direction: 'out', role: 'texel' }]];
}

/** The form of a function that takes a level after its coordinate. */
function atLevel(overloadFor: ImageRow[3]): ImageRow[3] {
  return (type) => {
    const overload = hasMipmaps(type) ? overloadFor(type) : undefined;
    return overload && [overload[0], overload[1].toSpliced(1, 0, input('lod', int))];
  };
}

const levels = 'AMD_shader_image_load_store_lod';
const loadStore = '420 es310 ARB_shader_image_load_store';
const atomics = '420 es320 ARB_shader_image_load_store OES_shader_image_atomic';
const floatExchange = '450 es320 ARB_ES3_1_compatibility OES_shader_image_atomic EXT_shader_atomic_float';
const readWrite = Access.readonly | Access.writeonly;

// prettier-ignore
const atomicRows: readonly ImageRow[] = [
  ['imageAtomicAnd imageAtomicOr imageAtomicXor', '', readWrite, atomic(1, atomics)],
  ['imageAtomicAdd', '', readWrite, atomic(1, atomics, 'EXT_shader_atomic_float')],
  ['imageAtomicMin imageAtomicMax', '', readWrite, atomic(1, atomics, 'EXT_shader_atomic_float2')],
  ['imageAtomicExchange', '', readWrite, atomic(1, atomics, floatExchange)],
  ['imageAtomicCompSwap', '', readWrite, atomic(2, atomics)],
];

/** The form of an atomic function that also takes a scope, storage classes and semantics. */
function ordered([names, , access, overloadFor]: ImageRow): ImageRow {
  const ordering: BuiltinParameter = { type: int, direction: 'in', demand: 'ordering' };
  const more = Array<BuiltinParameter>(names === 'imageAtomicCompSwap' ? 5 : 3).fill(ordering);
  const extend: ImageRow[3] = (type) => {
    const overload = overloadFor(type);
    return overload && [names === 'imageAtomicStore' ? voidType : overload[0], [...overload[1], ...more], overload[2]];
  };
  return [names, 'KHR_memory_scope_semantics', access, extend];
}

// prettier-ignore
const rows: readonly ImageRow[] = [
  ['imageLoad', loadStore, Access.writeonly, (type) => [texelOf(type), address(type)]],
  ['imageStore', loadStore, Access.readonly, (type) => [voidType, [...address(type), input('data', texelOf(type))]]],
  ['sparseImageLoadARB', 'ARB_sparse_texture2', Access.writeonly, sparseLoad],
  ['imageLoadLodAMD', levels, Access.writeonly, atLevel((type) => [texelOf(type), address(type)])],
  ['imageStoreLodAMD', levels, Access.readonly, atLevel((type) => [voidType, [...address(type), input('data', texelOf(type))]])],
  ['sparseImageLoadLodAMD', levels, Access.writeonly, atLevel(sparseLoad)],
  ['imageSize', '430 es310 ARB_shader_image_size', 0, (type) => [sizeType(type), []]],
  ['imageSamples', '450 ARB_shader_texture_image_samples', 0, (type) => (type.multisampled ? [int, []] : undefined)],
  ...atomicRows,
  ...atomicRows.map(ordered),
  ordered(['imageAtomicLoad', '', Access.writeonly, atomic(0, atomics, 'EXT_shader_atomic_float')]),
  ordered(['imageAtomicStore', '', Access.readonly, atomic(1, atomics, 'EXT_shader_atomic_float')]),
];

function signature(name: string, type: ImageType, access: number, gates: string, overload: Overload): BuiltinSignature {
  const [returnType, parameters, moreGates = ''] = overload;
  return {
    name,
    family: 'image',
    returnType,
    parameters: [{ ...input('resource', type), access }, ...parameters],
    gates: gatesOf(gates, moreGates, type.texel.endsWith('64') ? 'EXT_shader_image_int64' : ''),
    pure: false,
  };
}

function subpassLoads(name: string): BuiltinSignature[] {
  return imageTypes('storage', '2D 2DMS').map((type) => {
    const overload: Overload = [texelOf(type), type.multisampled ? [input('sample', int)] : []];
    return signature(name, { ...type, dim: 'subpass' }, 0, 'vulkan frag', overload);
  });
}

export function imageEntries(): Entry[] {
  const entries = rows.map(([names, gates, access, overloadFor]): Entry => {
    const expand = (name: string) =>
      imageTypes('storage', plainShapes).flatMap((type) => {
        const overload = overloadFor(type);
        return overload ? [signature(name, type, access, gates, overload)] : [];
      });
    return [names, expand];
  });
  return [...entries, ['subpassLoad', subpassLoads]];
}
