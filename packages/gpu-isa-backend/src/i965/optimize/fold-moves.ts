/**
 * Lets an instruction do the work of the one move that reads its result: saturate it, or in vec4 put it in other
 * channels, beside those of another value.
 *
 *     %1.x = mul a.y, b.z
 *     %3.w = mov %1.x, rest from %2     becomes     %3.w = mul a.y, b.z, rest from %2
 */
import { ABSENT, isValue, Kind, removeDeadCode } from '@tepui/gpu-isa-backend/machine';
import { swizzled, swizzleOf, type Operand } from '../isa/instruction.js';
import { opcodes, Predicate, type OpcodeName } from '../isa/opcodes.js';
import type { Instr, Program } from '../operation.js';

const channels = [0, 1, 2, 3];

export function foldMoves({ fn }: Program): void {
  const useCounts = removeDeadCode(fn);
  for (const block of fn.blocks) {
    const producers = new Map<number, Instr>();
    const gone = new Set<Instr>();
    for (const instr of block.instrs) {
      const producer = isMove(instr) && useCounts[instr.uses[0]] === 1 ? producers.get(instr.uses[0]) : undefined;
      const folded = producer && fold(producer, instr);
      if (producer && folded) gone.add(folded === producer ? instr : producer);
      if (instr.kind === Kind.target && instr.defs.length === 1) producers.set(instr.defs[0], folded ?? instr);
    }
    block.instrs = block.instrs.filter((instr) => !gone.has(instr));
    // What is there only for the flag that it sets needs no register.
    for (const instr of block.instrs)
      if (instr.data.fields.condition && useCounts[instr.defs[0]] === 0) instr.defs = [ABSENT];
  }
}

function isMove({ kind, data: { opcode, type, sources }, uses }: Instr): boolean {
  if (kind !== Kind.target || opcode !== 'mov' || !isValue(uses[0])) return false;
  return sources[0].type === type && !sources[0].negate && !sources[0].abs;
}

/** Returns the one of the two that now does both. */
function fold(producer: Instr, move: Instr): Instr | undefined {
  const { opcode, type, fields, sources, message } = producer.data;
  if (message || !Object.hasOwn(opcodes, opcode) || producer.tied >= 0) return undefined;
  const saturate = move.data.fields.saturate === true;
  const setsFlag = fields.condition !== undefined && opcode !== 'sel';
  if (setsFlag || (saturate && (type !== 'F' || !opcodes[opcode as OpcodeName].takes.includes('s')))) return undefined;
  const data = saturate ? { ...producer.data, fields: { ...fields, saturate } } : producer.data;

  const { swizzle } = move.data.sources[0];
  const isInPlace = channels.every((c) => ((move.writeMask >> c) & 1) === 0 || swizzled(swizzle, c) === c);
  // A dot product gives every channel the same result.
  const follow = (source: Operand): Operand =>
    opcode.startsWith('dp') || move.writeMask === 0 || source.width === 1
      ? source
      : { ...source, swizzle: swizzleOf(channels.map((c) => swizzled(source.swizzle, swizzled(swizzle, c)))) };
  if (move.tied < 0 && (isInPlace || fields.predicate !== Predicate.own)) {
    return Object.assign(producer, {
      data: { ...data, sources: sources.map(follow) },
      defs: move.defs,
      writeMask: move.writeMask,
    });
  }
  // It must wait for the base. By then a flag that it reads may have changed.
  if (fields.predicate) return undefined;
  const base = move.uses[move.tied];
  Object.assign(move, { data: { ...data, sources: sources.map(follow) }, uses: producer.uses });
  move.writePart(move.writeMask, base);
  return move;
}
