/** Arithmetic on both halves of a word. Each half of the result can take either half of each source, and negate it. */
import { packedOpcodes } from '@tepui/lowering-passes';
import { alu, chaseChannel, swizzleChannel, type AluInstr, type Value } from '@tepui/nir';
import type { Operand } from '../../machine/index.js';
import { op } from '../isa/index.js';
import { modifiers, withHalves } from '../ssa/instr.js';
import { byOpcode } from './alu-table.js';
import type { VectorOpcode } from './builder.js';
import type { Selection } from './selection.js';

// prettier-ignore
const rows = byOpcode<VectorOpcode>({
  fadd: op.v_pk_add_f16, fmul: op.v_pk_mul_f16, ffma: op.v_pk_fma_f16, fmin: op.v_pk_min_f16, fmax: op.v_pk_max_f16,
  iadd: op.v_pk_add_u16, isub: op.v_pk_sub_u16, imul: op.v_pk_mul_lo_u16,
  imin: op.v_pk_min_i16, imax: op.v_pk_max_i16, umin: op.v_pk_min_u16, umax: op.v_pk_max_u16,
});
const opcodes = new Map([...packedOpcodes].map(([plain, packed]) => [packed, rows.get(plain)]));

interface Half {
  readonly word: Operand;
  readonly isHigh: boolean;
  readonly isNegated: boolean;
}

const sourceOf = (instr: AluInstr, index: number): Value =>
  chaseChannel(instr.src(index), swizzleChannel(instr.swizzle(index), 0)).value;

function halfAt(s: Selection, pack: AluInstr, index: number, isFloat: boolean): Half {
  const value = sourceOf(pack, index);
  const isNegated = isFloat && value.kind === 'alu' && value.op === alu.fneg;
  const operand = isNegated ? s.source(value, 0) : s.source(pack, index);
  const { word, low, width } = s.fields.of(operand);
  return low === 16 && width === 16 ? { word, isHigh: true, isNegated } : { word: operand, isHigh: false, isNegated };
}

function halvesAt(s: Selection, instr: AluInstr, index: number, isFloat: boolean): [low: Half, high: Half] {
  const value = sourceOf(instr, index);
  if (value.kind === 'alu' && value.op === alu.pack_32_2x16_split) {
    const [low, high] = [halfAt(s, value, 0, isFloat), halfAt(s, value, 1, isFloat)];
    if (low.word === high.word) return [low, high];
  }
  const whole = s.source(instr, index);
  const bits = s.b.bitsOf(whole);
  // One half of a constant may be an inline one, which both together are not.
  const repeats = bits !== undefined && bits >>> 16 === (bits & 0xffff);
  const word = repeats ? s.b.constant(bits & 0xffff) : whole;
  return [
    { word, isHigh: false, isNegated: false },
    { word, isHigh: !repeats, isNegated: false },
  ];
}

export function selectPacked(s: Selection, instr: AluInstr): Operand | undefined {
  const opcode = opcodes.get(instr.op);
  if (!opcode) return undefined;
  const sources = instr.sources().map((_, i) => halvesAt(s, instr, i, opcode.dst?.float ?? false));
  const bits = (half: 0 | 1, name: 'isHigh' | 'isNegated'): number =>
    sources.reduce((all, halves, i) => all | (Number(halves[half][name]) << i), 0);
  const [x, y, z] = sources.map(([{ word }]) => word);
  const result = s.b.alu(opcode, x, y, z);
  const signs = modifiers(bits(0, 'isNegated'), bits(1, 'isNegated'));
  s.b.last.data = withHalves(signs, bits(0, 'isHigh'), bits(1, 'isHigh'));
  return result;
}
