/** The QPU's numbers, from Broadcom's VideoCore IV 3D Architecture Reference Guide. */

/** An instruction has a slot for each of the two ALUs. */
export type Alu = 'add' | 'mul';

/** An opcode's number on each ALU that has it. */
export interface AluRow extends Partial<Record<Alu, number>> {
  /** It ignores its second operand. */
  readonly unary?: true;
  /** Its operands and its result are floats. */
  readonly float?: true;
}

// prettier-ignore
export const aluOps = {
  nop: { add: 0, mul: 0 },
  fadd: { add: 1, float: true }, fsub: { add: 2, float: true }, fmin: { add: 3, float: true },
  fmax: { add: 4, float: true }, fminabs: { add: 5, float: true }, fmaxabs: { add: 6, float: true },
  ftoi: { add: 7, unary: true }, itof: { add: 8, unary: true },
  add: { add: 12 }, sub: { add: 13 }, shr: { add: 14 }, asr: { add: 15 }, ror: { add: 16 }, shl: { add: 17 },
  min: { add: 18 }, max: { add: 19 }, and: { add: 20 }, or: { add: 21 }, xor: { add: 22 },
  not: { add: 23, unary: true }, clz: { add: 24, unary: true },
  fmul: { mul: 1, float: true }, mul24: { mul: 2 }, v8muld: { mul: 3 }, v8min: { mul: 4 }, v8max: { mul: 5 },
  v8adds: { add: 30, mul: 6 }, v8subs: { add: 31, mul: 7 },
} as const satisfies Record<string, AluRow>;

/** There is no opcode for a move. These two give back an operand that they are given twice. */
export const move = { add: aluOps.or.add, mul: aluOps.v8min.mul, unary: true } as const satisfies AluRow;

export type AluOpcode = keyof typeof aluOps;
type OpcodeOn<On extends Alu> = { [Op in AluOpcode]: On extends keyof (typeof aluOps)[Op] ? Op : never }[AluOpcode];
export type AddOp = OpcodeOn<'add'>;
export type MulOp = OpcodeOn<'mul'>;

function numbersOn<On extends Alu>(alu: On): Record<OpcodeOn<On>, number> {
  const numbers = Object.entries<AluRow>(aluOps).map(([name, row]) => [name, row[alu]] as const);
  return Object.fromEntries(numbers.filter(([, code]) => code !== undefined)) as Record<OpcodeOn<On>, number>;
}

export const addOps = numbersOn('add');
export const mulOps = numbersOn('mul');

// prettier-ignore
export const signals = {
  bkpt: 0, none: 1, thrsw: 2, thrend: 3, sbwait: 4, sbdone: 5, lthrsw: 6, loadcv: 7, loadc: 8, ldcend: 9, ldtmu0: 10,
  ldtmu1: 11, loadam: 12, smallImmediate: 13, loadImmediate: 14, branch: 15,
} as const;

/** A flag (zero, negative, carry) is set or clear. Opposite conditions differ in their lowest bit. */
export const conditions = { never: 0, always: 1, zs: 2, zc: 3, ns: 4, nc: 5, cs: 6, cc: 7 } as const;

// prettier-ignore
export const branchConditions = {
  allzs: 0, allzc: 1, anyzs: 2, anyzc: 3, allns: 4, allnc: 5, anyns: 6, anync: 7, allcs: 8, allcc: 9, anycs: 10,
  anycc: 11, always: 15,
} as const;

export type File = 'a' | 'b';

/**
 * What lies outside the QPU: the texture and memory units, the tile buffer, the special-function unit, and the vertex
 * pipe memory, through which attributes and varyings pass.
 */
export type Unit = 'tmu' | 'tlb' | 'sfu' | 'vpm';

/** An address beyond the 32 registers of a file. One that names no file means the same in both. */
export interface Port {
  readonly address: number;
  readonly file?: File;
  readonly unit?: Unit;
  /** How many instructions after a write its effect can be used, if not in the next. */
  readonly latency?: number;
  /** Which of the two TMUs it belongs to. */
  readonly tmu?: 0 | 1;
  /** Which part of a request to that TMU it takes. `s` comes last, and starts the lookup. */
  readonly coordinate?: 's' | 't' | 'r' | 'b';
}

const port = (address: number, file?: File): Port => ({ address, file });
const tlb = (address: number): Port => ({ address, unit: 'tlb' });
const vpm = (address: number, file?: File, latency?: number): Port => ({ address, file, unit: 'vpm', latency });
const sfu = (address: number): Port => ({ address, unit: 'sfu', latency: 3 });
const tmu = (address: number, which: 0 | 1, coordinate: Port['coordinate']): Port => ({
  address,
  unit: 'tmu',
  tmu: which,
  coordinate,
});

// prettier-ignore
export const readPorts = {
  unif: port(32), vary: port(35), elem_num: port(38, 'a'), qpu_num: port(38, 'b'), nop: port(39),
  x_coord: port(41, 'a'), y_coord: port(41, 'b'), ms_flags: port(42, 'a'), rev_flag: port(42, 'b'), vpm: vpm(48),
  vr_busy: vpm(49, 'a'), vw_busy: vpm(49, 'b'), vr_wait: vpm(50, 'a'), vw_wait: vpm(50, 'b'), mutex: port(51),
};

// prettier-ignore
export const writePorts = {
  r0: port(32), r1: port(33), r2: port(34), r3: port(35), tmu_noswap: port(36), r5quad: port(37, 'a'),
  r5rep: port(37, 'b'), host_int: port(38), nop: port(39), unif_addr: port(40), quad_x: port(41, 'a'),
  quad_y: port(41, 'b'), ms_flags: port(42, 'a'), rev_flag: port(42, 'b'),
  tlb_stencil: tlb(43), tlb_z: tlb(44), tlb_color_ms: tlb(45), tlb_color: tlb(46), tlb_alpha_mask: tlb(47),
  vpm: vpm(48), vr_setup: vpm(49, 'a', 3), vw_setup: vpm(49, 'b'), vr_addr: vpm(50, 'a'), vw_addr: vpm(50, 'b'),
  mutex: port(51), sfu_recip: sfu(52), sfu_rsqrt: sfu(53), sfu_exp: sfu(54), sfu_log: sfu(55),
  tmu0_s: tmu(56, 0, 's'), tmu0_t: tmu(57, 0, 't'), tmu0_r: tmu(58, 0, 'r'), tmu0_b: tmu(59, 0, 'b'),
  tmu1_s: tmu(60, 1, 's'), tmu1_t: tmu(61, 1, 't'), tmu1_r: tmu(62, 1, 'r'), tmu1_b: tmu(63, 1, 'b'),
};
export type ReadPort = keyof typeof readPorts;
export type WritePort = keyof typeof writePorts;

export function portAt<Name extends string>(ports: Record<Name, Port>, address: number, file: File): Name | undefined {
  const names = Object.keys(ports) as Name[];
  return names.find((name) => ports[name].address === address && (ports[name].file ?? file) === file);
}

export function nameOf<Name extends string>(table: Record<Name, number>, code: number): Name | undefined {
  return (Object.keys(table) as Name[]).find((name) => table[name] === code);
}

export const fileSize = 32;
/** Where two threads share a QPU, each has half of each file. */
export const threadedFileSize = 16;
export const nopAddress = 39;
export const delaySlots = 3;
export const switchDelaySlots = 2;
export const instructionBytes = 8;

/** An operand's multiplexer selects r0 to r5 by number, or what was read from a file. */
export const fileMux = { a: 6, b: 7 } as const;

/** The ways to write part of a register, and to read part of one, by their numbers. */
export const packModes = ['', '.16a', '.16b', '.8888', '.8a', '.8b', '.8c', '.8d'];
export const unpackModes = ['', '.16a', '.16b', '.8dr', '.8a', '.8b', '.8c', '.8d'];
/** The pack or unpack mode of a register's lowest byte. The next three modes are those of its other bytes. */
export const firstByteMode = 4;

/** The field of a small immediate may hold `firstRotation + n`, to rotate the multiplier's result up by n lanes. */
export const firstRotation = 48;

/** The small immediates are the integers from -16 to 15, then the floats 1 to 128 and 1/256 to 1/2, by powers of two. */
export function smallImmediateBits(code: number): number {
  if (code < 32) return (code << 27) >> 27;
  return (127 + ((code << 28) >> 28)) << 23;
}

export function smallImmediateCode(bits: number): number | undefined {
  const code = bits >= -16 && bits < 16 ? bits & 31 : 32 + (((bits >> 23) - 127) & 15);
  return smallImmediateBits(code) === bits ? code : undefined;
}
