/** What the texture lowering passes share. */
import { coordinateCount, type Feature } from '@tepui/core';
import { instrFeature, texSource, texSourcesOf } from '@tepui/nir';
import type { Builder, Shader, TexInfo, TexInstr, TexOp, TexSource, Value } from '@tepui/nir';

export type Sources = Partial<Record<TexSource, Value>>;

export function texFeature(name: string, test: (instr: TexInstr) => boolean): Feature<Shader> {
  return instrFeature(name, (instr) => instr.kind === 'tex' && test(instr));
}

export function has(instr: TexInstr, name: TexSource): boolean {
  return instr.data.sources.includes(name);
}

export function required(instr: TexInstr, name: TexSource): Value {
  const value = texSource(instr, name);
  if (!value) throw new RangeError(`this ${instr.op} has no ${name}`);
  return value;
}

export const projection = texFeature('texture-projection', (instr) => has(instr, 'projector'));

/** A copy of `instr` with some sources changed, or with `undefined` removed. */
export function rebuild(b: Builder, instr: TexInstr, changes: Sources, op: TexOp = instr.op, info?: Partial<TexInfo>) {
  const sources = { ...texSourcesOf(instr), ...changes };
  return b.tex(op, sources, { ...instr.data, ...info }, instr.components, instr.bitSize);
}

/** The coordinate with `change` applied to all but its layer. */
export function mapPosition(b: Builder, instr: TexInstr, change: (position: Value) => Value): Value {
  const coord = required(instr, 'coord');
  const count = coordinateCount(instr.data.dim);
  const position = change(b.slice(coord, 0, count));
  return coord.components > count ? b.vec([position, b.channel(coord, count)]) : position;
}

/** The size of a level in texels, without the number of layers, as floats of `bitSize`. */
export function levelSize(b: Builder, instr: TexInstr, lod = b.int(0), info?: Partial<TexInfo>): Value {
  const { dim, arrayed, access } = { ...instr.data, ...info };
  const count = dim === 'cube' ? 2 : coordinateCount(dim);
  const sources = { texture: required(instr, 'texture'), lod };
  const size = b.tex('txs', sources, { dim, arrayed, access, type: 'int' }, count + Number(arrayed));
  return b.convert(b.slice(size, 0, count), 'int', 'float', required(instr, 'coord').bitSize);
}
