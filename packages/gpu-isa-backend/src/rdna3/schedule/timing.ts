/** How RDNA3's instructions use a wave's time, for the scheduler. */
import { Effect, isPinned, Kind, plainTiming, type Timing, type TimingModel } from '../../machine/index.js';
import type { Chip } from '../chip.js';
import { has, op, Property } from '../isa/index.js';
import { hasFormat, unmodified, type Instr } from '../ssa/instr.js';
import { VGPR, type Program } from '../ssa/program.js';
import { pseudo } from '../ssa/pseudo.js';

const Memory = { none: 0, device: 1, shared: 2, scratch: 4 } as const;

function timingsOf({ latencies, laneMask: { words: passes }, dualIssue, transcendentals }: Chip) {
  const timing = (fields: Partial<Timing>): Timing => Object.assign({}, plainTiming, fields);
  const vector = { latency: latencies.valu, issue: passes };
  return {
    other: timing({ latency: latencies.salu }),
    scalar: timing({ latency: latencies.salu, ignoresLanes: true }),
    laneChange: timing({ changesLanes: true }),
    vector: timing(vector),
    pairable: timing({ ...vector, issue: dualIssue ? 0.5 : passes }),
    transcendental: timing({ ...transcendentals, issue: passes, interval: passes * transcendentals.interval }),
    scalarLoad: timing({ memories: Memory.none, isUnordered: true, ignoresLanes: true }),
    parameter: timing({ memories: Memory.none }),
    device: timing({ latency: latencies.vmem, memories: Memory.device }),
    scratch: timing({ latency: latencies.vmem, memories: Memory.scratch }),
    shared: timing({ latency: latencies.ds, memories: Memory.shared }),
    deviceWait: timing({ awaits: Memory.device }),
    sharedWait: timing({ awaits: Memory.shared }),
    // An export holds its operands' registers for a while, so what follows it tends to wait.
    export: timing({ isLate: true }),
  };
}

const haveOneTest = ({ uses: a }: Instr, { uses: b }: Instr): boolean => a[0] === b[0] && a[1] === b[1];

const timingsByChip = new Map<Chip, ReturnType<typeof timingsOf>>();

export class Rdna3Timing implements TimingModel<Instr> {
  private readonly timings: ReturnType<typeof timingsOf>;

  constructor(private readonly program: Program) {
    const { chip } = program;
    this.timings = timingsByChip.get(chip) ?? timingsOf(chip);
    timingsByChip.set(chip, this.timings);
  }

  timingOf(instr: Instr): Timing {
    const { timings } = this;
    const { op: opcode } = instr;
    switch (opcode.unit) {
      case 'valu':
        if (has(opcode, Property.transcendental)) return timings.transcendental;
        return (opcode.dualCode >= 0 || instr.reuse >= 0) && instr.data === unmodified
          ? timings.pairable
          : timings.vector;
      case 'smem':
        return instr.effects === 0 ? timings.scalarLoad : timings.device;
      case 'ldsdir':
        return timings.parameter;
      case 'ds':
        return timings.shared;
      case 'vmem':
        return opcode.format === 'SCRATCH' ? timings.scratch : timings.device;
      case 'export':
        return hasFormat(instr, 'EXP') && instr.data.needsLanes ? timings.other : timings.export;
      default:
        return this.scalarTiming(instr);
    }
  }

  private scalarTiming({ op: opcode, kind, effects, defs, uses }: Instr): Timing {
    const { timings } = this;
    if (kind === Kind.copy && this.program.fileOf[defs[0]] === VGPR) return timings.pairable;
    if (opcode === op.s_waitcnt_vscnt) return timings.deviceWait;
    if (opcode === pseudo.waitForShared || opcode === pseudo.waitForLoads) return timings.sharedWait;
    if (opcode === pseudo.endIfNoLanes || (opcode.unit === 'salu' && isPinned(defs[0]))) return timings.laneChange;
    const isArithmetic = opcode.unit === 'salu' || opcode === pseudo.select || kind === Kind.copy;
    return isArithmetic && effects === 0 && !uses.some(isPinned) ? timings.scalar : timings.other;
  }

  /** A comparison can narrow `exec` by itself, and SCC may hold the answer of a test already. */
  belongTogether(first: Instr, second: Instr): boolean {
    if (first.op === pseudo.select && second.op === pseudo.branchUnless && haveOneTest(first, second)) return true;
    if (second.effects & Effect.barrier) {
      const mayJoin = second.effects & Effect.terminator ? first.latency === 0 : first.op.format === 'VOPC';
      return mayJoin && second.uses.includes(first.defs[0]);
    }
    if (second.op !== pseudo.select) return false;
    if (first.op === pseudo.select) return haveOneTest(first, second);
    return first.op.unit === 'salu' && first.defs[0] === second.uses[0];
  }
}
