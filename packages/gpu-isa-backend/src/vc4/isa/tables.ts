/** The QPU's numbers, from Broadcom's VideoCore IV 3D Architecture Reference Guide. */

// prettier-ignore
export const addOps = {
  nop: 0, fadd: 1, fsub: 2, fmin: 3, fmax: 4, fminabs: 5, fmaxabs: 6, ftoi: 7, itof: 8, add: 12, sub: 13, shr: 14,
  asr: 15, ror: 16, shl: 17, min: 18, max: 19, and: 20, or: 21, xor: 22, not: 23, clz: 24, v8adds: 30, v8subs: 31,
} as const;
export const mulOps = { nop: 0, fmul: 1, mul24: 2, v8muld: 3, v8min: 4, v8max: 5, v8adds: 6, v8subs: 7 } as const;
export type AddOp = keyof typeof addOps;
export type MulOp = keyof typeof mulOps;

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

/** An address beyond the 32 registers of a file. One that names no file means the same in both. */
export interface Port {
  readonly address: number;
  readonly file?: File;
}

const port = (address: number, file?: File): Port => ({ address, file });

// prettier-ignore
export const readPorts = {
  unif: port(32), vary: port(35), elem_num: port(38, 'a'), qpu_num: port(38, 'b'), nop: port(39),
  x_coord: port(41, 'a'), y_coord: port(41, 'b'), ms_flags: port(42, 'a'), rev_flag: port(42, 'b'), vpm: port(48),
  vr_busy: port(49, 'a'), vw_busy: port(49, 'b'), vr_wait: port(50, 'a'), vw_wait: port(50, 'b'), mutex: port(51),
};

// prettier-ignore
export const writePorts = {
  r0: port(32), r1: port(33), r2: port(34), r3: port(35), tmu_noswap: port(36), r5quad: port(37, 'a'),
  r5rep: port(37, 'b'), host_int: port(38), nop: port(39), unif_addr: port(40), quad_x: port(41, 'a'),
  quad_y: port(41, 'b'), ms_flags: port(42, 'a'), rev_flag: port(42, 'b'), tlb_stencil: port(43), tlb_z: port(44),
  tlb_color_ms: port(45), tlb_color: port(46), tlb_alpha_mask: port(47), vpm: port(48), vr_setup: port(49, 'a'),
  vw_setup: port(49, 'b'), vr_addr: port(50, 'a'), vw_addr: port(50, 'b'), mutex: port(51),
  sfu_recip: port(52), sfu_rsqrt: port(53), sfu_exp: port(54), sfu_log: port(55),
  tmu0_s: port(56), tmu0_t: port(57), tmu0_r: port(58), tmu0_b: port(59),
  tmu1_s: port(60), tmu1_t: port(61), tmu1_r: port(62), tmu1_b: port(63),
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
export const nopAddress = 39;
export const delaySlots = 3;
export const instructionBytes = 8;

/** An operand's multiplexer selects r0 to r5 by number, or what was read from a file. */
export const fileMux = { a: 6, b: 7 } as const;

/** As a pack or an unpack mode, this and the next three select one byte, from the lowest up. */
export const firstByteMode = 4;

/** In place of a small immediate, this plus 1 to 15 rotates the multiplier's result up by so many lanes. */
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
