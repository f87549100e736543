/** One row for each Gen7 instruction that we know, and the names of the values in an instruction's control fields. */

export interface Opcode {
  readonly code: number;
  readonly sources: number;
  /** `s` if it can saturate, `c` if it takes a conditional modifier, and `m` if its sources take modifiers. */
  readonly takes: string;
  /** The class of its sources, if it has only one. */
  readonly types?: 'float' | 'integer';
  /** For a branch: whether it has only a JIP, or a UIP too. */
  readonly jumps?: 1 | 2;
}

const any = (code: number, sources: number, takes: string): Opcode => ({ code, sources, takes });
const float = (code: number, sources: number, takes = 'scm'): Opcode => ({ code, sources, takes, types: 'float' });
const integer = (code: number, sources: number, takes = ''): Opcode => ({ code, sources, takes, types: 'integer' });
const branch = (code: number, jumps: 1 | 2): Opcode => ({ code, sources: 0, takes: '', jumps });

export const opcodes = {
  mov: any(1, 1, 'scm'),
  sel: any(2, 2, 'scm'),
  not: integer(4, 1, 'cm'),
  and: integer(5, 2, 'cm'),
  or: integer(6, 2, 'cm'),
  xor: integer(7, 2, 'cm'),
  shr: integer(8, 2, 'scm'),
  shl: integer(9, 2, 'scm'),
  asr: integer(12, 2, 'scm'),
  cmp: any(16, 2, 'cm'),
  f32to16: float(19, 1),
  f16to32: integer(20, 1),
  bfrev: integer(23, 1),
  bfe: integer(24, 3),
  bfi1: integer(25, 2),
  bfi2: integer(26, 3),
  if: branch(34, 2),
  else: branch(36, 1),
  endif: branch(37, 1),
  while: branch(39, 1),
  break: branch(40, 2),
  cont: branch(41, 2),
  halt: branch(42, 2),
  wait: any(48, 1, ''),
  send: any(49, 1, ''),
  sendc: any(50, 1, ''),
  math: any(56, 2, 'sm'),
  add: any(64, 2, 'scm'),
  mul: any(65, 2, 'scm'),
  frc: float(67, 1, 'cm'),
  rndu: float(68, 1),
  rndd: float(69, 1),
  rnde: float(70, 1),
  rndz: float(71, 1),
  mach: integer(73, 2, 'sm'),
  lzd: integer(74, 1, 'scm'),
  fbh: integer(75, 1),
  fbl: integer(76, 1),
  cbit: integer(77, 1),
  dp4: float(84, 2),
  dph: float(85, 2),
  dp3: float(86, 2),
  dp2: float(87, 2),
  pln: float(90, 2, 'sc'),
  mad: float(91, 3),
  lrp: float(92, 3),
  nop: any(126, 0, ''),
} as const;

export type OpcodeName = keyof typeof opcodes;

/** In the order of their codes. */
export const conditions = ['none', 'e', 'ne', 'g', 'ge', 'l', 'le'] as const;
export type Condition = (typeof conditions)[number];

// prettier-ignore
export const mathFunctions = {
  inv: 1, log: 2, exp: 3, sqrt: 4, rsq: 5, sin: 6, cos: 7, pow: 10, intdiv: 12, intmod: 13,
} as const;

/** Which flag bits decide a channel. `x` is the first of its four, and only for Align16; `y`, `z` and `w` follow it. */
export const Predicate = { none: 0, own: 1, x: 2, any4: 6, all4: 7 } as const;

export const isSend = (name: OpcodeName): boolean => name === 'send' || name === 'sendc';

/** The key of a table of codes that has this one. */
export function nameOf<Name extends string>(table: Readonly<Record<Name, number>>, code: number): Name | undefined {
  return (Object.keys(table) as Name[]).find((name) => table[name] === code);
}
