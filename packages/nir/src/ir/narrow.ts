/** Tests that tell the type checker which opcode an instruction has, and so which sources and indices. */
import type { IndexTypes, IndexValue } from '../ops/indices.js';
import type { IntrinsicOp, SourceNameIn } from '../ops/intrinsic-op.js';
import type { Instr, IntrinsicInstr, Value } from './instr.js';

/** Whether the instruction has this opcode. */
export function is<Op extends IntrinsicOp>(instr: Instr, op: Op): instr is IntrinsicInstr<Op> {
  return instr.op === op;
}

/** Whether it has one of these opcodes. It then has the indices that they share. */
export function isOneOf<Op extends IntrinsicOp>(instr: Instr, ops: readonly Op[]): instr is IntrinsicInstr<Op> {
  return (ops as readonly unknown[]).includes(instr.op);
}

/** An intrinsic of any opcode that has these indices. */
export type WithIndices<Name extends keyof IndexTypes> = IntrinsicInstr<
  IntrinsicOp<string, readonly string[], Pick<IndexTypes, Name>>
>;

/** Whether it is an intrinsic whose opcode has this index. */
export function hasIndex<I extends Instr, Name extends keyof IndexTypes>(
  instr: I,
  name: Name,
): instr is I & WithIndices<Name> {
  return instr.kind === 'intrinsic' && name in instr.data;
}

/** The indices of an instruction of any opcode, for code that treats them all alike. */
export function indicesOf({ data }: IntrinsicInstr): Readonly<Record<string, IndexValue>> {
  return data as Record<string, IndexValue>;
}

/** The names of the sources that each of these opcodes has. */
export type SourceName<Op extends IntrinsicOp> = (
  Op extends unknown ? (name: SourceNameIn<Op['signature']>) => void : never
) extends (name: infer Name extends string) => void
  ? Name
  : never;

/** The source that the opcode's row calls `name`. */
export function namedSource<Op extends IntrinsicOp>(instr: IntrinsicInstr<Op>, name: NoInfer<SourceName<Op>>): Value {
  const index = instr.op.sources.indexOf(name);
  if (index < 0 || index >= instr.srcCount) throw new RangeError(`this ${instr.op.name} has no source '${name}'`);
  return instr.src(index);
}
