/** Messages to the sampler. A message's row names its parameters, so one routine lays out all of them. */
import { texSourcesOf, type TexInstr, type TexOp, type Value } from '@tepui/nir';
import { gatherShift, longestSamplerMessage, offsetShifts, samplerMessages, Unit } from '../isa/messages.js';
import type { SamplerMessageName } from '../isa/messages.js';
import { constant, isConstant, undefinedRef, type Ref, type Refs } from './refs.js';
import type { Selection } from './selection.js';
import { samplerMode, texelOf } from './uniforms.js';

// prettier-ignore
const messages: Record<TexOp, string> = {
  tex: 'sample', txb: 'sample_b', txl: 'sample_l', txd: 'sample_d', txf: 'ld', txf_ms: 'ld2dms', tg4: 'gather4',
  txs: 'resinfo', lod: 'lod', query_levels: 'resinfo', texture_samples: 'sampleinfo',
};

const zero = constant(0);
const fitsHeader = (one: Ref): boolean => isConstant(one) && one.id >= -8 && one.id < 8;

export function selectTexture(s: Selection, instr: TexInstr): Refs {
  const { e } = s;
  const { op, data } = instr;
  const sources = texSourcesOf(instr);
  const offsets = sources.offset ? s.refs(sources.offset) : [];
  const hasOwnOffsets = !offsets.every(fitsHeader);
  const name = `${messages[op]}${hasOwnOffsets ? '_po' : ''}${sources.comparator ? '_c' : ''}`;
  const message = Object.hasOwn(samplerMessages, name) ? samplerMessages[name as SamplerMessageName] : undefined;
  const layout = message?.[e.isVec4 ? 'vec4' : 'scalar'];
  if (!message || !layout || !sources.texture) throw s.lacks(`sampler message ${name} in this stage`, instr);

  const given = parametersOf(s, instr);
  const parameters = layout.map((parameter) => given.get(parameter) ?? zero);
  while (parameters.length > 1 && isConstant(parameters[parameters.length - 1]) && parameters.at(-1)?.id === 0)
    parameters.pop();
  const offsetBits = hasOwnOffsets
    ? 0
    : offsets.reduce((bits, { id }, axis) => bits | ((id & 15) << offsetShifts[axis]), 0);
  const control = offsetBits | (op === 'tg4' ? data.component << gatherShift : 0);
  const hasHeader = control !== 0 || op === 'tg4' || op === 'texture_samples';
  const inHalves =
    e.mode === 'simd16' && (op === 'txd' || 2 * parameters.length + Number(hasHeader) > longestSamplerMessage);

  const { sampler } = sources;
  const descriptor = {
    surface: e.tables.surfaces.indexOf({ kind: 'texture', ...s.descriptor(sources.texture) }),
    sampler: sampler ? e.tables.samplers.indexOf({ ...s.descriptor(sampler), unnormalized: data.dim === 'rect' }) : 0,
    samplerMessage: message.code,
    samplerMode: samplerMode(inHalves ? 'simd8' : e.mode),
  };
  const registers = e.isVec4 ? inFours(parameters, layout) : parameters.map((one) => [one]);
  const { defs } = e.send({
    unit: Unit.sampler,
    descriptor,
    inHalves,
    header: hasHeader ? { kind: 'sampler', control } : undefined,
    operands: registers.map((refs) => e.gather(refs)),
    results: e.isVec4 ? 1 : 4,
  });
  return texelOf(defs)
    .slice(op === 'query_levels' ? 3 : 0)
    .slice(0, instr.components);
}

function parametersOf(s: Selection, instr: TexInstr): Map<string, Ref> {
  const { coord, comparator, bias, lod, sample, ddx, ddy, offset } = texSourcesOf(instr);
  const given = new Map<string, Ref>();
  const add = (value: Value | undefined, ...names: string[]) =>
    value && s.refs(value).forEach((one, i) => given.set(names[i], one));
  add(coord, 'u', 'v', 'r', 'ai');
  add(ddx, 'dudx', 'dvdx', 'drdx');
  add(ddy, 'dudy', 'dvdy', 'drdy');
  add(offset, 'offu', 'offv');
  add(comparator, 'ref');
  add(bias, 'bias');
  add(lod, 'lod');
  add(sample, 'si');
  return given;
}

/** Whole registers for SIMD4x2. A parameter that the message has is zero if it is not given. */
function inFours(parameters: Refs, layout: readonly string[]): Refs[] {
  return Array.from({ length: Math.ceil(parameters.length / 4) }, (_, row) =>
    [0, 1, 2, 3].map((c) => parameters.at(4 * row + c) ?? (4 * row + c < layout.length ? zero : undefinedRef)),
  );
}
