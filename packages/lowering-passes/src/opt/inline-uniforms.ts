import { CompileError } from '@tepui/core';
import type { Bits, BitSize, BlockLayout, BlockMember, Reflection } from '@tepui/core';
import { allNumericTypes, componentBytes } from '@tepui/core/unstable';
import { constantUint, definePass, features, intrinsics, is, rewriteIntrinsics } from '@tepui/nir';
import type { IntrinsicInstr, SystemValue } from '@tepui/nir';
import { encodeScalar } from '@tepui/nir/unstable';

/** A uniform's value, column by column. */
export type Scalars = readonly (number | bigint | boolean)[];

/** For `inlineUniforms`. */
export interface InlineUniformsOptions {
  /** By the member's name in reflection, or `Block.member`: its scalars in order, column by column. */
  readonly uniforms: Readonly<Record<string, Scalars>>;
  /** Integer and boolean ones of one component, such as `view_index` or `base_vertex`. */
  readonly systemValues: Readonly<Partial<Record<SystemValue, number>>>;
}

const defaults: InlineUniformsOptions = { uniforms: {}, systemValues: {} };

/**
 * Makes a variant of a shader for values that the driver knows: uniforms, push constants and system values become
 * constants, and the optimisations that follow remove what depended on them.
 */
export const inlineUniforms = definePass({
  name: 'inline-uniforms',
  summary: 'Replaces reads of uniforms and system values whose values the driver knows by constants.',
  defaults,
  rejects: [features.derefs.uniform, features.derefs.ubo, features.derefs['push-constant'], features.resourceDerefs],
  run(shader, { uniforms, systemValues }, { reflection }) {
    const known = new Map(
      Object.entries(uniforms).flatMap(([name, scalars]) => placeUniform(reflection, name, scalars)),
    );
    return rewriteIntrinsics(shader, (b, load) => {
      const fixed = load.op.systemValue && systemValues[load.op.systemValue];
      if (fixed !== undefined && load.components === 1) return b.int(fixed, load.bitSize);
      const source = sourceOf(load);
      if (!source) return undefined;
      const keyOf = (channel: number) =>
        scalarKey(source.buffer, source.offset + (channel * load.bitSize) / 8, load.bitSize);
      const bits = Array.from({ length: load.components }, (_, channel) => known.get(keyOf(channel)));
      return bits.every((scalar) => scalar !== undefined) ? b.constant(bits, load.bitSize) : undefined;
    });
  },
});

const pushConstants = 'push';
const bufferKey = ({ set, binding }: { set: number; binding: number }) => `${set}.${binding}`;
const scalarKey = (buffer: string, offset: number, bitSize: number) => `${buffer} ${offset} ${bitSize}`;

/** Where a load reads, if that is constant. */
function sourceOf(load: IntrinsicInstr): { buffer: string; offset: number } | undefined {
  if (is(load, intrinsics.load_push_constant)) {
    const offset = constantUint(load.src(0));
    return offset === undefined ? undefined : { buffer: pushConstants, offset: load.data.base + offset };
  }
  if (load.op !== intrinsics.load_ubo) return undefined;
  const [handle, offset] = [load.src(0), constantUint(load.src(1))];
  if (!is(handle, intrinsics.resource_index) || offset === undefined) return undefined;
  return { buffer: bufferKey(handle.data), offset };
}

function placeUniform(reflection: Reflection | undefined, name: string, scalars: Scalars): [string, Bits][] {
  const buffers = (reflection?.resources ?? []).filter(({ kind, count }) => kind === 'uniform-buffer' && count === 1);
  const blocks: [key: string, name: string, layout: BlockLayout | undefined][] = [
    ...buffers.map((buffer): [string, string, BlockLayout | undefined] => [
      bufferKey(buffer),
      buffer.name,
      buffer.block,
    ]),
    [pushConstants, '', reflection?.pushConstants],
  ];
  const matches = blocks.flatMap(([key, blockName, layout]) =>
    (layout?.members ?? [])
      .filter((member) => [member.name, `${blockName}.${member.name}`].includes(name))
      .map((member) => ({ key, member })),
  );
  if (matches.length === 1) return placeScalars(matches[0].key, matches[0].member, scalars);
  throw CompileError.of(
    'invalid',
    `inline-uniforms: the program has ${matches.length || 'no'} uniforms called '${name}'`,
  );
}

function placeScalars(buffer: string, member: BlockMember, scalars: Scalars): [string, Bits][] {
  const { name, offset, arrayLength = 1, arrayStride = 0, matrixStride = 0, rowMajor } = member;
  const type = allNumericTypes().find((candidate) => candidate.name === member.type);
  if (!type || scalars.length !== arrayLength * type.columns * type.rows) {
    throw CompileError.of(
      'invalid',
      `inline-uniforms: '${name}' (${member.type}) does not hold ${scalars.length} scalars`,
    );
  }
  const bytes = componentBytes(type);
  const bitSize = (bytes * 8) as BitSize;
  const [rowStride, columnStride] = rowMajor ? [matrixStride, bytes] : [bytes, matrixStride];
  return scalars.map((scalar, i) => {
    const column = Math.floor(i / type.rows);
    const place =
      Math.floor(column / type.columns) * arrayStride +
      (column % type.columns) * columnStride +
      (i % type.rows) * rowStride;
    return [scalarKey(buffer, offset + place, bitSize), encodeScalar(scalar, type.class, bitSize)];
  });
}
