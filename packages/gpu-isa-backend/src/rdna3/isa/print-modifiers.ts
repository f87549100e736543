/** The words that follow an instruction's operands in assembly, and immediates that have a symbolic form. */
import { bufferFormatNames } from './formats.js';
import { DppControl, Message, noWait, waitCounts } from './immediates.js';
import { Dim, Flag, type Instruction } from './instruction.js';
import { has, Property } from './opcode.js';
import { op } from './opcodes.js';

export const hex = (value: number): string => (value < 0 ? `-${hex(-value)}` : `0x${value.toString(16)}`);

/** Lists `count` fields of `width` bits, lowest first. */
function list(name: string, value: number, count: number, width = 1): string {
  const fields = Array.from({ length: count }, (_, index) => (value >> (index * width)) & ((1 << width) - 1));
  return `${name}:[${fields.join(',')}]`;
}

const flags = ({ flags: set }: Instruction, ...names: (keyof typeof Flag)[]): string[] =>
  names.filter((name) => set & Flag[name]);
const nonZero = (name: string, value: number): string[] => (value === 0 ? [] : [`${name}:${value}`]);

// prettier-ignore
const dppAmounts: Partial<Record<number, string>> = {
  [DppControl.rowShl]: 'row_shl', [DppControl.rowShr]: 'row_shr', [DppControl.rowRor]: 'row_ror',
  [DppControl.rowShare]: 'row_share', [DppControl.rowXmask]: 'row_xmask',
};

export function printLanePattern(control: number): string {
  if (control < 0x100) return list('quad_perm', control, 4, 2);
  const name = dppAmounts[control & ~15];
  if (name) return `${name}:${control & 15}`;
  return control === DppControl.rowMirror ? 'row_mirror' : 'row_half_mirror';
}

function dppModifiers({ flags: set, dpp }: Instruction): string[] {
  const fetch = set & Flag.fetchInactive ? ['fi:1'] : [];
  if (set & Flag.dpp8) return [list('dpp8', dpp, 8, 3), ...fetch];
  if (!(set & Flag.dpp16)) return [];
  const masks = [`row_mask:${hex(dpp >> 20)}`, `bank_mask:${hex((dpp >> 16) & 15)}`];
  return [printLanePattern(dpp & 0x1ff), ...masks, ...(set & Flag.boundControl ? ['bound_ctrl:1'] : []), ...fetch];
}

function halfSelectors({ op: opcode, opsel, opselHi, neg, abs }: Instruction): string[] {
  const count = opcode.sources.length;
  if (opcode.format !== 'VOP3P') {
    if (opsel === 0) return [];
    if (opcode === op.v_permlane16_b32 || opcode === op.v_permlanex16_b32) return [list('op_sel', opsel, 2)];
    return [list('op_sel', (opsel & 7) | ((opsel >> 3) << count), count + 1)];
  }
  if (opcode.sources[0]?.fourBytes) return neg === 0 ? [] : [list('neg_lo', neg, count)];
  const packed = opcode.dst?.packed ?? false;
  const all = (1 << count) - 1;
  const unless = (usual: number, name: string, value: number) => (value === usual ? [] : [list(name, value, count)]);
  const signs = packed ? [...unless(0, 'neg_lo', neg), ...unless(0, 'neg_hi', abs)] : [];
  return [...unless(0, 'op_sel', opsel), ...unless(packed ? all : 0, 'op_sel_hi', opselHi & all), ...signs];
}

function vectorModifiers(instruction: Instruction): string[] {
  const { op: opcode, omod, wait } = instruction;
  const clamp = flags(instruction, 'clamp');
  if (opcode.format === 'VINTERP') return [...clamp, ...halfSelectors(instruction), `wait_exp:${wait}`];
  const scale = omod === 0 ? [] : [['mul:2', 'mul:4', 'div:2'][omod - 1]];
  return [...halfSelectors(instruction), ...clamp, ...scale, ...dppModifiers(instruction)];
}

function memoryModifiers(instruction: Instruction): string[] {
  const { op: opcode, offset, dmask } = instruction;
  const cache = flags(instruction, 'glc', 'slc', 'dlc');
  if (opcode.format === 'MIMG') {
    const dim = `dim:SQ_RSRC_IMG_${Object.keys(Dim)[instruction.dim].toUpperCase()}`;
    const sizes = flags(instruction, 'a16', 'tfe', 'lwe', 'd16');
    return [`dmask:${hex(dmask)}`, dim, ...flags(instruction, 'unorm'), ...cache, ...sizes];
  }
  const format = opcode.format === 'MTBUF' ? [`format:[BUF_FMT_${bufferFormatNames[instruction.bufferFormat]}]`] : [];
  const addressing = flags(instruction, 'idxen', 'offen');
  return [...format, ...addressing, ...nonZero('offset', offset), ...cache, ...flags(instruction, 'tfe')];
}

export function modifiers(instruction: Instruction): string[] {
  const { op: opcode, wait, offset } = instruction;
  switch (opcode.unit) {
    case 'valu':
      return vectorModifiers(instruction);
    case 'vmem':
      return memoryModifiers(instruction);
    case 'smem':
      return flags(instruction, 'glc', 'dlc');
    case 'ds':
      if (has(opcode, Property.globalShare)) return [...nonZero('offset', offset), 'gds'];
      if (!has(opcode, Property.twoOffsets)) return nonZero('offset', offset);
      return [...nonZero('offset0', offset & 0xff), ...nonZero('offset1', offset >> 8)];
    case 'ldsdir':
      return [`wait_vdst:${wait}`];
    case 'export':
      return [...flags(instruction, 'done'), ...(instruction.flags & Flag.rowEnable ? ['row_en'] : [])];
    default:
      return [];
  }
}

function printWaitCounts(imm: number): string {
  const counts = waitCounts(imm);
  const waited = (['vm', 'exp', 'lgkm'] as const).filter((counter) => counts[counter] !== noWait[counter]);
  return waited.map((counter) => `${counter}cnt(${counts[counter]})`).join(' ') || hex(imm);
}

// prettier-ignore
const delayReasons = [
  'NO_DEP', 'VALU_DEP_1', 'VALU_DEP_2', 'VALU_DEP_3', 'VALU_DEP_4', 'TRANS32_DEP_1', 'TRANS32_DEP_2', 'TRANS32_DEP_3',
  'FMA_ACCUM_CYCLE_1', 'SALU_CYCLE_1', 'SALU_CYCLE_2', 'SALU_CYCLE_3',
];
const delaySkips = ['SAME', 'NEXT', 'SKIP_1', 'SKIP_2', 'SKIP_3', 'SKIP_4'];

function printDelay(imm: number): string {
  const first = `instid0(${delayReasons[imm & 15]})`;
  if (imm < 16) return first;
  return `${first} | instskip(${delaySkips[(imm >> 4) & 7]}) | instid1(${delayReasons[imm >> 7]})`;
}

const messageNames: Partial<Record<number, string>> = {
  [Message.tessFactors]: 'sendmsg(MSG_HS_TESSFACTOR)',
  [Message.deallocVgprs]: 'sendmsg(MSG_DEALLOC_VGPRS)',
  [Message.gsAllocReq]: 'sendmsg(MSG_GS_ALLOC_REQ)',
};

/** The operand of a SOPP instruction, if it has one. */
export function controlOperand({ op: opcode, imm }: Instruction): string[] {
  if (opcode === op.s_endpgm || opcode === op.s_barrier || opcode === op.s_code_end) return [];
  if (opcode === op.s_waitcnt) return [printWaitCounts(imm)];
  if (opcode === op.s_delay_alu) return [printDelay(imm)];
  if (opcode === op.s_sendmsg) return [messageNames[imm] ?? hex(imm)];
  return [opcode === op.s_waitcnt_depctr ? hex(imm) : String(imm)];
}
