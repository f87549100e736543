/** Folds negation, absolute value, saturation and boolean negation into the instructions that can do them for free. */
import { op, oppositeComparison } from '../isa/index.js';
import { is, isVectorAlu, modifiers, operandStart, type Instr, type Modifiers } from '../ssa/instr.js';
import { Tag } from '../ssa/program.js';
import { pseudo } from '../ssa/pseudo.js';
import type { DefUse } from './def-use.js';

export function foldModifiers(defUse: DefUse): void {
  const { not } = defUse.program.chip.laneMask;
  let hasSigns = false;
  for (const block of defUse.program.blocks) {
    for (const instr of block.instrs) {
      if (isVectorAlu(instr)) {
        if (hasSigns && readsSign(defUse, instr)) foldSigns(defUse, instr);
        if (instr.data.clamp) foldSaturate(defUse, instr);
      } else if (instr.op === not) foldNot(defUse, instr);
      else if (instr.op === pseudo.sign) hasSigns = true;
    }
  }
}

function readsSign(defUse: DefUse, { uses }: Instr): boolean {
  for (let i = 0; i < uses.length; i++) if (is(defUse.producer(uses[i]), pseudo.sign)) return true;
  return false;
}

function foldSigns(defUse: DefUse, instr: Instr<Modifiers>): void {
  const { sources, sdst, format } = instr.op;
  if (sdst || instr.data.lanePattern !== undefined) return;
  for (let index = 0; index < sources.length; index++) {
    const type = sources[index];
    if (!type?.float || type.packed) continue;
    // A double's sign is in its second word.
    const position = operandStart(instr, index) + (instr.useWidths?.[index] ?? 1) - 1;
    for (
      let sign = defUse.producer(instr.uses[position]);
      is(sign, pseudo.sign);
      sign = defUse.producer(sign.uses[0])
    ) {
      if (sign.data.bit !== Math.min(type.bits, 32) - 1 || (sign.data.abs && format === 'VINTERP')) break;
      const { neg, abs, clamp } = instr.data;
      const bit = 1 << index;
      instr.data = modifiers(sign.data.neg && !(abs & bit) ? neg ^ bit : neg, sign.data.abs ? abs | bit : abs, clamp);
      defUse.setUse(instr, position, sign.uses[0]);
    }
  }
}

/** Selection writes a saturation as `max(x, x)` with `clamp`. */
function foldSaturate(defUse: DefUse, instr: Instr<Modifiers>): void {
  const { data, uses } = instr;
  if ((instr.op !== op.v_max_f32 && instr.op !== op.v_max_f16) || uses[0] !== uses[1] || data.neg | data.abs) return;
  const producer = defUse.localProducer(uses[0], instr);
  if (!producer || defUse.count(uses[0]) !== 2 || !isVectorAlu(producer) || producer.op.dst !== instr.op.dst) return;
  producer.data = modifiers(producer.data.neg, producer.data.abs, true, producer.data.lanePattern);
  defUse.giveResultTo(producer, instr);
}

/** A comparison whose only use is a negation becomes its opposite. The two differ only in the bits of inactive lanes. */
function foldNot(defUse: DefUse, instr: Instr): void {
  const source = instr.uses[0];
  if (!defUse.program.hasTag(instr.defs[0], Tag.laneMask) || defUse.count(source) !== 1) return;
  const comparison = defUse.producer(source);
  const opposite = comparison && oppositeComparison(comparison.op);
  if (!opposite) return;
  comparison.op = opposite;
  defUse.giveResultTo(comparison, instr);
}
