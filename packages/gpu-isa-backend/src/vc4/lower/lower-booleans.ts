import { addPhiSource, alu, Builder, constantUint, definePass, eachFunction, features } from '@tepui/nir';
import { forEachInstr, instrFeature, isVec, phiBlock } from '@tepui/nir';
import type { AluInstr, AluOp, Instr, NirFunction, PhiInstr, Value } from '@tepui/nir';

type Mask = (condition: Value) => Value;

/** Each gives the 32-bit result of an opcode on booleans. */
const logic = new Map<AluOp, (b: Builder, mask: Mask, operands: readonly Value[]) => Value>([
  [alu.iand, (b, mask, [x, y]) => b.bcsel(y, mask(x), b.int(0))],
  [alu.ior, (b, mask, [x, y]) => b.bcsel(y, b.int(-1), mask(x))],
  [alu.ixor, (b, mask, [x, y]) => b.ixor(mask(x), mask(y))],
  [alu.ine, (b, mask, [x, y]) => b.ixor(mask(x), mask(y))],
  [alu.ieq, (b, mask, [x, y]) => b.inot(b.ixor(mask(x), mask(y)))],
  [alu.bcsel, (b, mask, [condition, x, y]) => b.bcsel(condition, mask(x), mask(y))],
  [alu.b2f32, (b, _, [x]) => b.bcsel(x, b.float(1), b.float(0))],
  [alu.b2i32, (b, _, [x]) => b.bcsel(x, b.int(1), b.int(0))],
]);

function computesWithBooleans(instr: Instr): boolean {
  if (instr.kind === 'phi') return instr.bitSize === 1;
  if (instr.kind !== 'alu' || instr.op === alu.inot || instr.op === alu.mov || isVec(instr.op)) return false;
  return instr.src(instr.srcCount - 1).bitSize === 1;
}

export const booleanLogic = instrFeature('boolean-logic', computesWithBooleans);

/**
 * A QPU has one set of flags, so a boolean that is kept or combined must be a 32-bit mask. Afterwards a 1-bit value is
 * a comparison or its negation, which selection repeats wherever it needs the flags.
 */
export const lowerBooleans = definePass({
  name: 'vc4-lower-booleans',
  summary: 'Keeps and combines booleans as 32-bit masks.',
  rejects: [features.vectorAlu, features.vectorPhis],
  removes: [booleanLogic],
  run: (shader) => eachFunction(shader, widenBooleans),
});

function widenBooleans(fn: NirFunction): boolean {
  const { version } = fn;
  const b = new Builder(fn);
  const masks = new Map<Value, Value>();
  const phis: [narrow: PhiInstr, wide: PhiInstr][] = [];
  const mask: Mask = (condition) => {
    const known = constantUint(condition);
    return known === undefined ? (masks.get(condition) ?? b.bcsel(condition, b.int(-1), b.int(0))) : b.int(-known);
  };
  const replace = (instr: AluInstr | PhiInstr, wide: Value) => {
    const result = instr.bitSize === 1 ? b.ine(wide, b.int(0)) : wide;
    masks.set(result, wide);
    instr.replaceWith(result);
  };

  forEachInstr(fn, (instr) => {
    if (!computesWithBooleans(instr)) return;
    if (instr.kind === 'phi') {
      const wide = b.after(instr).phi(1, 32, instr.block);
      phis.push([instr, wide]);
      replace(instr, wide);
    } else if (instr.kind === 'alu') {
      b.before(instr);
      const operands = instr.sources().map((_, i) => b.aluSource(instr, i));
      const wide = logic.get(instr.op)?.(b, mask, operands);
      if (wide) replace(instr, wide);
    }
  });
  for (const [narrow, wide] of phis) {
    narrow.sources().forEach((source, i) => {
      b.after(source);
      addPhiSource(wide, phiBlock(narrow, i), mask(source));
    });
  }
  return fn.version !== version;
}
