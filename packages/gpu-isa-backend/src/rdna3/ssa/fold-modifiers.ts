/** Folds negation, absolute value, saturation and boolean negation into the instructions that can do them for free. */
import { isValue, Kind } from '../../machine/index.js';
import { Flag, op } from '../isa/index.js';
import { oppositeComparison } from './comparisons.js';
import type { DefUse } from './def-use.js';
import { BOOLEAN_NOT, operandStart, type Instr } from './program.js';
import { pseudo } from './pseudo.js';

export function foldModifiers(defUse: DefUse): void {
  for (const block of defUse.program.blocks) {
    for (const instr of block.instrs) {
      if (instr.kind !== Kind.target) continue;
      if (instr.data.op.unit === 'valu') {
        foldSigns(defUse, instr);
        foldSaturate(defUse, instr);
      } else if (instr.data.op === op.s_not_b32) foldNot(defUse, instr);
    }
  }
}

function foldSigns(defUse: DefUse, instr: Instr): void {
  const { data } = instr;
  const { sources } = data.op;
  if (data.op.sdst || data.flags & Flag.dpp16) return;
  for (let index = 0; index < sources.length; index++) {
    const type = sources[index];
    if (!type?.float || type.packed) continue;
    // A double's sign is in its second word.
    const position = operandStart(instr, index) + (instr.useWidths?.[index] ?? 1) - 1;
    for (let sign = defUse.producer(instr.uses[position]); sign?.data.op === pseudo.sign;) {
      if (sign.data.imm !== Math.min(type.bits, 32) - 1 || (sign.data.abs && data.op.format === 'VINTERP')) break;
      const bit = 1 << index;
      if (!(data.abs & bit) && sign.data.neg) data.neg ^= bit;
      if (sign.data.abs) data.abs |= bit;
      defUse.setUse(instr, position, sign.uses[0]);
      sign = defUse.producer(sign.uses[0]);
    }
  }
}

/** Selection writes a saturation as `max(x, x)` with `clamp`. */
function foldSaturate(defUse: DefUse, instr: Instr): void {
  const { data, uses } = instr;
  if (data.op !== op.v_max_f32 && data.op !== op.v_max_f16) return;
  if (!(data.flags & Flag.clamp) || uses[0] !== uses[1] || data.neg | data.abs) return;
  const producer = defUse.localProducer(uses[0], instr);
  if (!producer || defUse.count(uses[0]) !== 2) return;
  const { op: opcode } = producer.data;
  if (opcode.unit !== 'valu' || opcode.dst?.name !== data.op.dst?.name) return;
  producer.data.flags |= Flag.clamp;
  defUse.giveResultTo(producer, instr);
}

/** A comparison whose only use is a negation becomes its opposite. */
function foldNot(defUse: DefUse, instr: Instr): void {
  const [source] = instr.uses;
  if (!isValue(instr.defs[0]) || defUse.count(source) !== 1) return;
  const comparison = defUse.producer(source);
  const opposite = comparison?.data.op.format === 'VOPC' ? oppositeComparison(comparison.data.op) : undefined;
  if (!comparison || !opposite || instr.data.imm !== BOOLEAN_NOT) return;
  comparison.data.op = opposite;
  defUse.giveResultTo(comparison, instr);
}
