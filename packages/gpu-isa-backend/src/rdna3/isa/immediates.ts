/** The bit fields inside immediates: wait counts, dependency counters, messages and DPP controls. */

/** The largest count of each counter, which waits for nothing. */
export const noWait = { vm: 63, exp: 7, lgkm: 63, vs: 63 } as const;

export interface WaitCounts {
  readonly vm: number;
  readonly exp: number;
  readonly lgkm: number;
}

/** The immediate of `s_waitcnt`. */
export function waitcnt({ vm = noWait.vm, exp = noWait.exp, lgkm = noWait.lgkm }: Partial<WaitCounts>): number {
  return (vm << 10) | (lgkm << 4) | exp;
}

export function waitCounts(imm: number): WaitCounts {
  return { vm: (imm >> 10) & 63, exp: imm & 7, lgkm: (imm >> 4) & 63 };
}

/** Immediates of `s_waitcnt_depctr` that each drain one counter. Combine them with `&`. */
export const Depctr = { vaVdst: 0x0fff, vaSdst: 0xf1ff, vmVsrc: 0xffe3, vaVcc: 0xfffd, saSdst: 0xfffe } as const;

/** Immediates of `s_sendmsg`. */
export const Message = { tessFactors: 2, deallocVgprs: 3, gsAllocReq: 9 } as const;

/** The source of `s_sendmsg_rtn_b64` that asks for the device's clock. */
export const realtimeMessage = 3;

/** DPP16 lane patterns. Add the amount, from 1 to 15, to a shift or rotation, and from 0 to a share or xmask. */
export const DppControl = {
  rowShl: 0x100,
  rowShr: 0x110,
  rowRor: 0x120,
  rowMirror: 0x140,
  rowHalfMirror: 0x141,
  rowShare: 0x150,
  rowXmask: 0x160,
} as const;

/** The DPP16 pattern in which each lane of a quad reads the given lane. */
export function quadPerm(a: number, b: number, c: number, d: number): number {
  return a | (b << 2) | (c << 4) | (d << 6);
}

/** The value of `Instruction.dpp` for a DPP16 pattern. */
export function dpp16(control: number, rowMask = 0xf, bankMask = 0xf): number {
  return control | (bankMask << 16) | (rowMask << 20);
}

/** `s_clause` can encode 64 instructions, but gfx11 goes wrong beyond this many. */
export const longestClause = 32;
