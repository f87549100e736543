/** Legal instructions that exercise every table row, in each form and with each kind of operand that it takes. */
import {
  allOpcodes,
  Dim,
  dpp16,
  DppControl,
  EXEC,
  Flag,
  has,
  illegalOperand,
  imageAddressCount,
  Instruction,
  LITERAL,
  NONE,
  NULL,
  op,
  Property,
  quadPerm,
  resultWidth,
  secondFieldSource,
  VCC,
  vgpr,
  waitcnt,
  ZERO,
  type Opcode,
} from '../index.js';

type Variant = Partial<Instruction>;

const inlineOne = 242;

function plain(opcode: Opcode): Instruction {
  const { unit, format } = opcode;
  const scalarUnit = unit === 'salu' || unit === 'smem';
  const instruction = new Instruction(opcode);
  if (opcode.dst) instruction.dst = scalarUnit || opcode.dst.scalar ? 48 : vgpr(40);
  if (opcode.sdst) instruction.sdst = 30;
  opcode.sources.forEach((type, index) => {
    const scalar = scalarUnit || type?.scalar || (unit === 'vmem' && index >= 2);
    if (type) instruction.setSource(index, scalar ? 8 * (index + 1) : vgpr(5 * index + 1));
  });
  if (format === 'VOPC' && has(opcode, Property.writesExec)) instruction.dst = EXEC;
  if (has(opcode, Property.fixedLiteral)) instruction.setSource(3 - secondFieldSource(opcode), LITERAL);
  if (has(opcode, Property.fixedLiteral)) instruction.literal = 0x1234;
  if (opcode.dst?.packed) instruction.opselHi = (1 << opcode.sources.length) - 1;
  return instruction;
}

function vectorVariants(opcode: Opcode): Variant[] {
  const { sources, format, dst, name } = opcode;
  if (sources.length === 0 || has(opcode, Property.shortOnly) || name.startsWith('v_movrel')) return [{}];
  if (format === 'VINTERP') return [{ wait: 7 }, { neg: 5, flags: Flag.clamp, wait: 2 }];
  if (name.includes('lane')) return [{}, { src1: ZERO + 3 }, ...(name.includes('perm') ? [{ opsel: 1 }] : [])];
  const variants: Variant[] = [{}, { src0: 10 }, { src0: ZERO + 70 }, { src0: LITERAL, literal: 0x1234 }];
  if (sources[0]?.float) variants.push({ src0: inlineOne }, { neg: 1 }, { src0: inlineOne, neg: 1 }, { abs: 1 });
  if (sources.length > 1) variants.push({ src1: 12 });
  if (sources[0]?.fourBytes) return [...variants, { neg: 1 }, { neg: 3, flags: Flag.clamp }];
  if (format === 'VOP3P') return [...variants, { opsel: 1, opselHi: 2, flags: Flag.clamp }];
  if (format === 'VOPC' && !has(opcode, Property.writesExec)) variants.push({ dst: VCC });
  if (sources[2]?.scalar) variants.push({ src2: VCC, sdst: opcode.sdst ? VCC : NONE });
  if (format !== 'VOP3') variants.push({ flags: Flag.vop3 });
  if (dst?.name === 'f32') variants.push({ flags: Flag.clamp, omod: 3 });
  if (dst?.bits === 16) variants.push({ dst: vgpr(200) });
  if (['v_fma_f16', 'v_pack_b32_f16', 'v_mad_u16'].includes(name)) variants.push({ opsel: 2 }, { opsel: 8 });
  if (['v_mov_b32', 'v_add_f32', 'v_max_i32', 'v_fma_f32', 'v_cmp_lt_f32'].includes(name)) {
    const { rowShl, rowShr, rowRor, rowMirror, rowHalfMirror, rowShare, rowXmask } = DppControl;
    const controls = [quadPerm(1, 0, 3, 3), rowShl + 1, rowShr + 2, rowRor + 3, rowMirror, rowHalfMirror];
    for (const control of [...controls, rowShare, rowXmask + 4])
      variants.push({ flags: Flag.dpp16, dpp: dpp16(control) });
    variants.push(
      { flags: Flag.dpp16 | Flag.boundControl | Flag.fetchInactive, dpp: dpp16(0x111, 0xa, 0x3), neg: 1, abs: 2 },
      { flags: Flag.dpp8, dpp: 0o01234567 },
      { flags: Flag.dpp8 | Flag.fetchInactive, dpp: 0o76543211 },
    );
  }
  return variants;
}

function imageVariants(opcode: Opcode): Variant[] {
  const dmask = opcode === op.image_atomic_cmpswap ? 3 : has(opcode, Property.atomic | Property.gather) ? 1 : 0xb;
  const dims = Object.values(Dim).slice(0, has(opcode, Property.sampler | Property.lod) ? 6 : 8);
  const status = has(opcode, Property.load) ? Flag.tfe : Flag.glc;
  return dims.flatMap((dim) => {
    const length = imageAddressCount(Object.assign(plain(opcode), { dim }));
    const spaced = (step: number) => Array.from({ length }, (_, n) => vgpr(60 + n + step * Math.min(n, 4)));
    return [
      { dim, dmask, addresses: spaced(0), flags: Flag.unorm },
      { dim, dmask, addresses: spaced(2), flags: status | Flag.slc },
    ];
  });
}

const controlImmediates = new Map([
  [op.s_waitcnt, [waitcnt({ vm: 3 }), waitcnt({ exp: 1, lgkm: 0 })]],
  [op.s_delay_alu, [1, 0x91, 0x4a5]],
  [op.s_sendmsg, [3, 9]],
  ...[op.s_endpgm, op.s_barrier, op.s_code_end].map((opcode): [Opcode, number[]] => [opcode, [0]]),
]);

function variants(opcode: Opcode): Variant[] {
  const { format, sources } = opcode;
  const cache = Flag.glc | Flag.slc | Flag.dlc;
  if (opcode.unit === 'valu') return vectorVariants(opcode);
  if (format === 'SOPP') return (controlImmediates.get(opcode) ?? [2]).map((imm) => ({ imm }));
  if (format === 'SOPK') return [opcode.name.includes('waitcnt') ? { src0: NULL, imm: 1 } : { imm: 0x9876 }];
  if (opcode === op.s_sendmsg_rtn_b64) return [{ src0: ZERO + 3 }];
  if (format === 'LDSDIR') return [{ offset: 14, wait: 15 }];
  if (sources.length === 0 || opcode === op.s_setpc_b64) return [{}];
  switch (format) {
    case 'SMEM':
      return [{}, { offset: 0x124, flags: Flag.glc | Flag.dlc }, { src1: NULL, offset: 16 }];
    case 'DS':
      return [{}, { offset: 0x1204 }];
    case 'MUBUF':
    case 'MTBUF':
      return [
        { src0: NONE, src3: ZERO, offset: 4095 },
        { flags: Flag.offen | cache },
        { flags: Flag.offen | Flag.idxen },
      ].map((variant, index) => ({ ...variant, bufferFormat: format === 'MTBUF' ? 21 * index + 1 : 0 }));
    case 'MIMG':
      return imageVariants(opcode);
    case 'FLAT':
      return [{}, { offset: 100, flags: cache }];
    case 'GLOBAL':
      return [{}, { src2: NONE, offset: -100, flags: cache }];
    case 'SCRATCH':
      return [{}, { src2: NONE, offset: 100 }, { src0: NONE }, { src0: NONE, src2: NONE }];
    case 'EXP':
      return [0, 7, 8, 12, 13, 20, 21].flatMap((exportTarget) => [
        { exportTarget },
        { exportTarget, src1: NONE, flags: Flag.done },
      ]);
    default:
      return [{}, { src0: ZERO + 5 }, { src0: LITERAL, literal: 0x12345678 }, { src0: VCC }];
  }
}

function pairs(): Instruction[] {
  const halves = allOpcodes.filter((opcode) => opcode.dualCode >= 0);
  const half = (opcode: Opcode, shift: number) => {
    const instruction = plain(opcode);
    for (const key of ['dst', 'src0', 'src1', 'src2'] as const)
      if (instruction[key] > LITERAL) instruction[key] += shift;
    if (opcode === op.v_cndmask_b32) instruction.src2 = VCC;
    return instruction;
  };
  return halves.flatMap((x) => halves.map((y) => Object.assign(half(x, 0), { dual: half(y, 1) })));
}

export function sampleInstructions(): Instruction[] {
  const singles = allOpcodes.flatMap((opcode) =>
    variants(opcode).map((variant) => {
      const instruction = Object.assign(plain(opcode), variant);
      if (resultWidth(instruction) === 0) instruction.dst = NONE;
      else if (has(opcode, Property.atomic) && /MUBUF|MIMG/.test(opcode.format)) instruction.dst = instruction.src1;
      return instruction;
    }),
  );
  return [...singles, ...pairs()].filter((instruction) => !illegalOperand(instruction));
}
