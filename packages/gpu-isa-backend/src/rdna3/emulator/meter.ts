/** Counts what a wave runs, and the cycles that it would take with a SIMD to itself. docs/emulator.md has the model. */
import { Depctr, has, op, Property, waitsAndHints, type WaveSize } from '../isa/index.js';
import type { Issued } from './checks/hazards.js';
import { Queue, type Scoreboard } from './checks/scoreboard.js';

/** Sums over the waves of a run. */
export interface Usage {
  /** Those that were executed, without waits and hints. A dual-issue pair counts once. */
  instructions: number;
  /** By a model in which each wave runs alone. */
  cycles: number;
}

// prettier-ignore
const accessCycles: Record<number, number> = {
  [Queue.load]: 320, [Queue.store]: 320, [Queue.lds]: 20, [Queue.scalar]: 30, [Queue.parameter]: 13,
  [Queue.colour]: 16, [Queue.position]: 16, [Queue.primitive]: 16,
};
const resultCycles = { scalar: 2, vector: 5, transcendental: 10 };
const transcendentalInterval = 4;

export class Meter {
  private now = 0;
  private vectorsDone = 0;
  private transcendentalsFree = 0;
  private readonly readyAt = new Float64Array(512);
  /** For each queue, when each access ends that no wait has covered, the oldest first. */
  private readonly pending = Object.values(Queue).map((): number[] => []);

  constructor(
    private readonly usage: Usage,
    private readonly scoreboard: Scoreboard,
    private readonly waveSize: WaveSize,
  ) {}

  /** Takes an instruction that has just run. */
  count(step: Issued): void {
    const { op: opcode, imm } = step.instruction;
    const before = this.now;
    if (opcode.unit === 'control' || waitsAndHints.has(opcode) || opcode.format === 'VINTERP') this.catchUp();
    if (opcode === op.s_waitcnt_depctr && (imm & ~Depctr.vaVdst) === 0) this.now = Math.max(this.now, this.vectorsDone);
    if (!waitsAndHints.has(opcode)) this.issue(step);
    this.usage.cycles += this.now - before;
  }

  /** Lets the time pass until the accesses end that the scoreboard now takes as finished. */
  private catchUp(): void {
    const { scoreboard } = this;
    this.pending.forEach((ends, queue) => {
      while (ends.length > 0 && !scoreboard.inFlight(queue, scoreboard.issued[queue] - ends.length + 1))
        this.now = Math.max(this.now, ends.shift() ?? 0);
    });
  }

  private issue({ instruction: { op: opcode }, reads, writes, queue }: Issued): void {
    const isVector = opcode.unit === 'valu';
    const passes = isVector ? this.waveSize / 32 : 1;
    for (const code of reads) this.now = Math.max(this.now, this.readyAt[code]);
    let latency = isVector ? resultCycles.vector : resultCycles.scalar;
    if (has(opcode, Property.transcendental)) {
      this.now = Math.max(this.now, this.transcendentalsFree);
      this.transcendentalsFree = this.now + passes * transcendentalInterval;
      latency = resultCycles.transcendental;
    }
    if (queue !== Queue.none) this.pending[queue].push(this.now + accessCycles[queue]);
    if (isVector) this.vectorsDone = Math.max(this.vectorsDone, this.now + latency);
    for (const code of writes) this.readyAt[code] = this.now + latency;
    this.now += passes;
    this.usage.instructions++;
  }
}
