/** The texture and image functions. Their signatures say what each argument is for. */
import { CompileError, coordinateCount, type ImageType } from '@tepui/core';
import { baseTypes } from '@tepui/core/unstable';
import { intrinsics, type Builder, type TexOp, type TexSource, type Value } from '@tepui/nir';
import { atomicAccess, buildWithImmediate, declareVerbatim, hasDerivatives } from '@tepui/nir/unstable';
import type { BuiltinSignature, Role } from '../../builtins/functions/signature.js';
import { textureForm, type TextureForm } from '../../builtins/functions/textures.js';
import type { BuiltinCall, Expression } from '../../ir/index.js';
import { needsOf } from '../../language/vendor-needs.js';
import type { FunctionContext } from '../context.js';
import { evaluateOne } from '../expressions.js';
import { placeOf } from '../places.js';
import { noValue, numeric, toWord, type Columns } from '../values.js';
import { atomicOperation, atomicSources } from './atomics.js';

interface Resource {
  readonly type: ImageType;
  readonly image: Value;
  readonly sampler: Value;
  readonly access: number;
  readonly format: string | undefined;
}

type Sources = Partial<Record<TexSource, Value>>;
type Arguments = Partial<Record<Role, Value>>;

export function resourceOf(cx: FunctionContext, operand: Expression): Resource {
  const { type } = operand;
  if (type.kind !== 'image') throw new TypeError('a texture or image function takes its resource first');
  if (operand.kind === 'unary') {
    const resource = resourceOf(cx, operand.operand);
    return { ...resource, access: resource.access | cx.nonUniformAccess(operand) };
  }
  const image = placeOf(cx, operand.kind === 'construct' ? operand.operands[0] : operand);
  const sampler = operand.kind === 'construct' ? placeOf(cx, operand.operands[1]) : image;
  const format = image.deref.data.variable?.format;
  return { type, image: image.deref, sampler: sampler.deref, access: image.access | sampler.access, format };
}

/** As a `Meaning` does, returns the result and then any `out` value. */
export function callOnResource(cx: FunctionContext, call: BuiltinCall, release?: () => void): Columns {
  const { signature, operands } = call;
  const resource = resourceOf(cx, operands[0]);
  const named: Arguments = {};
  const data: Value[] = [];
  let gatherOffsets: readonly number[] = [];
  signature.parameters.forEach(({ role }, i) => {
    if (role === 'data') data.push(evaluateOne(cx, operands[i]));
    else if (role === 'offsets') gatherOffsets = constantOffsets(operands[i]);
    else if (role && role !== 'resource' && role !== 'texel') named[role] = evaluateOne(cx, operands[i]);
  });
  release?.();
  return signature.family === 'texture'
    ? texture(cx.b, signature, resource, named, gatherOffsets)
    : image(cx.b, signature, resource, named, data);
}

function constantOffsets(operand: Expression): number[] {
  if (operand.kind === 'constant') return operand.value.map((bits) => Number(bits) | 0);
  throw CompileError.of('unsupported', 'gather offsets cannot be specialization constants', operand.location);
}

/** The residency code, and then the texel. */
function splitSparse(b: Builder, result: Value): Columns {
  return [toWord(b, b.channel(result, result.components - 1)), b.slice(result, 0, result.components - 1)];
}

function textureOpcode(form: TextureForm, type: ImageType, named: Arguments): TexOp {
  const sample = named.ddx ? 'txd' : named.lod ? 'txl' : named.bias ? 'txb' : 'tex';
  const opcodes: Record<TextureForm['operation'], TexOp> = {
    sample,
    fetch: type.multisampled ? 'txf_ms' : 'txf',
    gather: 'tg4',
    size: 'txs',
    levels: 'query_levels',
    samples: 'texture_samples',
    'query-lod': 'lod',
  };
  return opcodes[form.operation];
}

/** GLSL packs the comparator and the projector into the coordinate where they fit. */
function unpackCoordinate(b: Builder, form: TextureForm, type: ImageType, packed: Value, sources: Sources): void {
  const count = coordinateCount(type.dim) + Number(type.arrayed);
  sources.coord = b.slice(packed, 0, count);
  if (form.projected) sources.projector = b.channel(packed, packed.components - 1);
  if (type.shadow && count < 4) sources.comparator = b.channel(packed, Math.max(count, 2));
}

function texture(
  b: Builder,
  signature: BuiltinSignature,
  { type, image, sampler, access }: Resource,
  named: Arguments,
  gatherOffsets: readonly number[],
): Columns {
  const form = textureForm(signature.name);
  const { operation, sparse } = form;
  if (!hasDerivatives(b.fn.shader) && !named.ddx) {
    if (operation === 'query-lod') return [b.zero(2, 32)];
    if (operation === 'sample') [named.lod, named.bias] = [named.lod ?? named.bias ?? b.float(0), undefined];
  }
  if (operation === 'gather' && (named.lod ?? named.bias)) {
    declareVerbatim(b.fn.shader.info, needsOf('ImageGatherBiasLodAMD SPV_AMD_texture_gather_bias_lod'));
  }
  if (operation === 'size' || (operation === 'fetch' && !type.multisampled)) named.lod ??= b.int(0);

  const { coordinate, comparator, offset, bias, lod, minLod, sample, ddx, ddy } = named;
  const sources: Sources = {
    texture: image,
    sampler: operation === 'sample' || operation === 'gather' || operation === 'query-lod' ? sampler : undefined,
    coord: coordinate,
    projector: undefined,
    comparator,
    offset,
    bias,
    lod,
    min_lod: minLod,
    sample,
    ddx,
    ddy,
  };
  if (coordinate && operation === 'sample') unpackCoordinate(b, form, type, coordinate, sources);
  const texel = numeric(signature.parameters.find(({ role }) => role === 'texel')?.type ?? signature.returnType);
  const { dim, arrayed, multisampled } = type;
  const build = (component = 0) => {
    const info = { dim, arrayed, multisampled, type: texel.class, gatherOffsets, sparse, access, component };
    return b.tex(textureOpcode(form, type, named), sources, info, texel.rows + Number(sparse));
  };
  const result = named.component ? buildWithImmediate(b, 'component', named.component, build) : build();
  return sparse ? splitSparse(b, result) : [result];
}

function image(b: Builder, signature: BuiltinSignature, resource: Resource, named: Arguments, data: Value[]): Columns {
  const { name, returnType } = signature;
  const { dim, arrayed, multisampled, texel } = resource.type;
  const { image, access, format = 'none' } = resource;
  const indices = { dim, arrayed, multisampled, format, type: baseTypes[texel].class, access };
  if (name === 'imageSamples') return [b.intrinsic(intrinsics.image_samples, [image], indices)];
  const zero = b.int(0);
  if (name === 'imageSize')
    return [b.intrinsic(intrinsics.image_size, [image, zero], indices, numeric(returnType).rows)];

  const address = [image, named.coordinate ?? b.zero(2, 32), named.sample ?? zero];
  const { lod = zero } = named;
  const { bitSize } = baseTypes[texel];
  switch (name.replace('LodAMD', '').replace('ARB', '')) {
    case 'imageLoad':
    case 'subpassLoad':
      return [b.intrinsic(intrinsics.image_load, [...address, lod], indices, 4, bitSize)];
    case 'imageAtomicLoad': {
      const atomic = { ...indices, access: access | atomicAccess };
      return [b.channel(b.intrinsic(intrinsics.image_load, [...address, zero], atomic, 4, bitSize), 0)];
    }
    case 'sparseImageLoad':
      return splitSparse(b, b.intrinsic(intrinsics.image_sparse_load, [...address, lod], indices, 5, bitSize));
    case 'imageStore':
      b.intrinsic(intrinsics.image_store, [...address, lod, ...data], indices);
      return noValue;
    default: {
      const atomic = atomicOperation(name, indices.type);
      return [
        b.intrinsic(intrinsics.image_atomic, [...address, ...atomicSources(data)], { ...indices, atomic }, 1, bitSize),
      ];
    }
  }
}
