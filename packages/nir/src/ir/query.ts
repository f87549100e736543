/** Small questions about instructions that many passes ask. */
import type { Bits, BitSize, Type } from '@tepui/core';
import { alu } from '../ops/alu.js';
import type { Effect } from '../ops/intrinsic-op.js';
import type { TexSource } from '../ops/texture.js';
import type { AluInstr, DerefInstr, Instr, TexInstr, Value } from './instr.js';
import { swizzleChannel } from './swizzle.js';

/** Whether an instruction of any kind is pure, reads or writes. */
export function effectOf(instr: Instr): Effect {
  if (instr.kind === 'intrinsic') return instr.op.effect(instr);
  return instr.kind === 'call' || instr.kind === 'jump' ? 'writes' : 'pure';
}

/** Whether it involves other invocations, and so must not move into or out of control flow. */
export function isConvergent(instr: Instr): boolean {
  if (instr.kind === 'tex') return instr.op === 'tex' || instr.op === 'txb' || instr.op === 'lod';
  return instr.kind === 'intrinsic' && instr.op.convergent;
}

/** The named source, if the instruction has it. */
export function texSource(instr: TexInstr, name: TexSource): Value | undefined {
  const index = instr.data.sources.indexOf(name);
  return index < 0 ? undefined : instr.src(index);
}

/** All of a texture instruction's sources, by name. */
export function texSourcesOf(instr: TexInstr): Partial<Record<TexSource, Value>> {
  const sources: Partial<Record<TexSource, Value>> = {};
  instr.data.sources.forEach((name, index) => (sources[name] = instr.src(index)));
  return sources;
}

/** How many components of source `index` an ALU instruction reads. */
export function componentsRead(instr: AluInstr, index: number): number {
  return instr.op.sources[index].components || instr.components;
}

/** The size of the operands whose size the opcode leaves open, or else of the result. */
export function ownBitSize(instr: AluInstr): BitSize {
  return instr.op.sizingSource < 0 ? instr.bitSize : instr.src(instr.op.sizingSource).bitSize;
}

/** One component of a value. */
export interface Channel {
  readonly value: Value;
  readonly channel: number;
}

/** Where a component comes from, looking through `mov` and `vec`. */
export function chaseChannel(start: Value, startChannel: number): Channel {
  let value = start;
  let channel = startChannel;
  while (value.kind === 'alu' && value.op.moves) {
    const index = value.op === alu.mov ? 0 : channel;
    channel = swizzleChannel(value.swizzle(index), value.op === alu.mov ? channel : 0);
    value = value.src(index);
  }
  return { value, channel };
}

/** The bits of a component, if it is constant. */
export function constantBits(value: Value, channel = 0): Bits | undefined {
  const origin = chaseChannel(value, channel);
  const bits = origin.value.kind === 'const' ? origin.value.data[origin.channel] : undefined;
  // The shift changes no value. V8 may hold the array's elements as doubles, and would then switch every field that the
  // result is stored in to doubles too. The shift gives it a small integer again.
  return typeof bits === 'number' ? bits >>> 0 : bits;
}

/** A component as an unsigned number, if it is constant. */
export function constantUint(value: Value, channel = 0): number | undefined {
  const bits = constantBits(value, channel);
  return bits === undefined ? undefined : Number(bits);
}

/** Narrows the type, and throws if `value` is no deref. */
export function asDeref(value: Value): DerefInstr {
  if (value.kind !== 'deref') throw new TypeError(`expected a deref, not a ${value.kind} instruction`);
  return value;
}

/** The chain from its root, a `var` or a `cast`, down to `deref`. */
export function derefPath(deref: DerefInstr): DerefInstr[] {
  const path = [deref];
  for (let link = deref; link.op === 'array' || link.op === 'struct';) path.push((link = asDeref(link.src(0))));
  return path.reverse();
}

/** The shape of the value that a load of `type` gives, if it can be loaded. */
export function valueShape(type: Type): { components: number; bitSize: BitSize } | undefined {
  if (type.kind === 'pointer') return { components: 1, bitSize: 64 };
  return type.kind === 'scalar' || type.kind === 'vector'
    ? { components: type.rows, bitSize: type.bitSize }
    : undefined;
}

/** The write mask that covers every component. */
export function fullMask(components: number): number {
  return (1 << components) - 1;
}
