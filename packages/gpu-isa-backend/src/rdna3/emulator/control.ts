/** Branches, waits, messages, and the instructions that talk to fixed-function hardware. */
import {
  byOpcode,
  EXEC,
  Flag,
  M0,
  Message,
  NONE,
  noWait,
  SCC,
  VCC,
  VGPR0,
  waitCounts,
  type Instruction,
} from '../isa/index.js';
import { stop } from './error.js';
import { laneCount, type Action, type Wave } from './wave.js';

const branchConditions = byOpcode<(wave: Wave) => boolean>({
  s_branch: () => true,
  s_cbranch_scc0: (wave) => wave.scalars[SCC] === 0,
  s_cbranch_scc1: (wave) => wave.scalars[SCC] !== 0,
  s_cbranch_vccz: (wave) => wave.isEmpty(VCC),
  s_cbranch_vccnz: (wave) => !wave.isEmpty(VCC),
  s_cbranch_execz: (wave) => wave.isEmpty(EXEC),
  s_cbranch_execnz: (wave) => !wave.isEmpty(EXEC),
});

/** The largest count waits for nothing, however many accesses are in flight. */
export function waitExp(wave: Wave, count: number): void {
  if (count < noWait.exp) wave.scoreboard.waitExp(count);
}

function sendMessage(wave: Wave, message: number): void {
  const { stage } = wave.surroundings;
  if (message === Message.deallocVgprs) wave.hazards.deallocate();
  else if (stage?.message) stage.message(message, wave.scalars[M0]);
  else stop('this wave cannot send that message');
}

const nothing = (): void => undefined;

const controls = byOpcode<(wave: Wave, imm: number) => void>({
  s_waitcnt: (wave, imm) => {
    const { vm, exp, lgkm } = waitCounts(imm);
    wave.scoreboard.waitVm(vm);
    wave.scoreboard.waitLgkm(lgkm);
    waitExp(wave, exp);
  },
  s_waitcnt_vmcnt: (wave, imm) => wave.scoreboard.waitVm(imm),
  s_waitcnt_vscnt: (wave, imm) => wave.scoreboard.waitVs(imm),
  s_waitcnt_lgkmcnt: (wave, imm) => wave.scoreboard.waitLgkm(imm),
  s_waitcnt_expcnt: waitExp,
  s_waitcnt_depctr: (wave, imm) => wave.hazards.waitDepctr(imm),
  s_barrier: (wave) => (wave.status = 'at-barrier'),
  s_endpgm: (wave) => (wave.status = 'ended'),
  s_code_end: () => stop('the wave ran past the end of its code'),
  s_sendmsg: sendMessage,
  s_wait_event: (wave, imm) => imm & 1 || wave.surroundings.stage?.awaitOverlaps?.(),
  s_denorm_mode: (wave, imm) => {
    wave.denormals32 = imm & 3;
    wave.denormals16And64 = (imm >> 2) & 3;
  },
  s_round_mode: (wave, imm) => (wave.roundMode = imm & 15),
  // These affect only timing or caches, and the emulator has neither.
  s_nop: nothing,
  s_sleep: nothing,
  s_setprio: nothing,
  s_clause: nothing,
  s_delay_alu: nothing,
  s_set_inst_prefetch_distance: nothing,
  s_gl1_inv: nothing,
  s_dcache_inv: nothing,
  buffer_gl0_inv: nothing,
  buffer_gl1_inv: nothing,
});

export function controlAction({ op, imm, target }: Instruction): Action | undefined {
  const control = controls.get(op);
  if (control) return (wave) => control(wave, imm);
  const isTaken = branchConditions.get(op);
  if (!isTaken) return undefined;
  if (target < 0) stop('it does not branch to the start of an instruction');
  return (wave) => {
    if (isTaken(wave)) wave.next = target;
  };
}

export function exportAction({ exportTarget, flags, src0, src1, src2, src3 }: Instruction): Action {
  const codes = [src0, src1, src2, src3];
  return (wave) => {
    const stage = wave.surroundings.stage ?? stop('a compute wave cannot export');
    const channels = codes.map((code) => (code === NONE ? undefined : wave.vgprs[code - VGPR0]));
    stage.export(exportTarget, channels, wave.exec, (flags & Flag.done) !== 0, wave);
  };
}

/** It writes all four lanes of each quad in which any is active. */
export function parameterLoadAction({ dst, offset }: Instruction): Action {
  const values = new Int32Array(4);
  return (wave) => {
    const { stage } = wave.surroundings;
    if (!stage?.parameter) stop('only a pixel wave has parameters');
    stage.parameter(offset, wave.scalars[M0], values);
    const { ints } = wave.vgprs[dst - VGPR0];
    const { exec } = wave;
    for (let lane = 0; lane < laneCount; lane++) if ((exec >> (lane & ~3)) & 15) ints[lane] = values[lane & 3];
  };
}
