/**
 * Tables with a row for each opcode. They are written by name, which the type checker holds to the opcodes that exist,
 * and looked up by identity, so a plug-in's opcode is never taken for a built-in one of the same name.
 */
import type { IntrinsicInstr } from '../ir/instr.js';
import type { AluOp } from './alu-op.js';
import { alu, type AluName } from './alu.js';
import type { IntrinsicOp } from './intrinsic-op.js';
import { intrinsics } from './intrinsics.js';

function tableOf<Op, Row>(ops: Readonly<Partial<Record<string, Op>>>, rows: object): Map<Op, Row> {
  const table = new Map<Op, Row>();
  for (const [name, row] of Object.entries(rows) as [string, Row | undefined][]) {
    const op = ops[name];
    if (!op) throw new RangeError(`there is no opcode '${name}'`);
    if (row !== undefined) table.set(op, row);
  }
  return table;
}

/** A table for built-in ALU opcodes. */
export function byAluOp<Row>(rows: Readonly<Partial<Record<AluName, Row>>>): ReadonlyMap<AluOp, Row> {
  return tableOf(alu, rows);
}

/** Handlers for intrinsics by name. Each is given an instruction with the type of its own opcode. */
export type IntrinsicHandlers<Context, Result, Ops extends Record<keyof Ops, IntrinsicOp> = typeof intrinsics> = {
  readonly [Name in keyof Ops]?: (context: Context, instr: IntrinsicInstr<Ops[Name]>) => Result;
};

/** A table of handlers for built-in intrinsics, and for those of `own`, which go by their keys there. */
export function byIntrinsic<Context, Result = void, Own extends Record<keyof Own, IntrinsicOp> = object>(
  handlers: IntrinsicHandlers<Context, Result, typeof intrinsics & Own>,
  own?: Own,
): ReadonlyMap<IntrinsicOp, (context: Context, instr: IntrinsicInstr) => Result> {
  return tableOf<IntrinsicOp, (context: Context, instr: IntrinsicInstr) => Result>({ ...intrinsics, ...own }, handlers);
}
