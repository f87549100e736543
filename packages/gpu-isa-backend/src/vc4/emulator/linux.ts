/**
 * What Linux asks of a program before it lets it run. The GPU has no MMU, so the kernel must know, from one walk over
 * the code, which words of the uniform stream are addresses. It checks and relocates those for each draw.
 */
import { addOps, conditions, delaySlots, fileMux, instructionBytes, signals, writePorts } from '../isa/tables.js';
import type { Port } from '../isa/tables.js';
import { EmulationError } from './lanes.js';
import { firstRegister, type Program, type Step } from './program.js';

/** Places count words from the start of the stream. */
export interface StreamLayout {
  uniformWords: number;
  /** Where the kernel writes the address of the stream. */
  readonly streamAddresses: number[];
  /** A texture's configuration words or, for a direct read of memory, its address and then its greatest offset. */
  readonly lookups: { readonly direct: boolean; readonly words: readonly number[] }[];
}

/** What the kernel knows of a register's value. It forgets that at each branch target. */
interface Knowledge {
  readonly immediate?: number;
  readonly notNegative?: true;
  /** It lies between 0 and the uniform at this place. */
  readonly limit?: number;
}

function demand(holds: boolean, message: string): asserts holds {
  if (!holds) throw new EmulationError(`Linux refuses the program: ${message}`);
}

const sourceAt = ({ readA, readB }: Step, mux: number) =>
  mux === fileMux.a ? readA : mux === fileMux.b ? readB : firstRegister.accumulator + mux;

class Walk {
  readonly layout: StreamLayout = { uniformWords: 0, streamAddresses: [], lookups: [] };
  /** A branch back needs an address word after its loop's own. */
  owesAddress = false;
  private readonly known = new Map<number | string, Knowledge>();
  private knowsPlace = true;
  /** The kernel never clears `direct`, so a TMU that has read memory can no longer sample. */
  private readonly tmus = [0, 1].map(() => ({ direct: false, words: [] as number[] }));

  enterBlock(): void {
    demand(
      this.tmus.every(({ words }) => words.length === 0),
      'a branch lands within a lookup',
    );
    this.known.clear();
    this.knowsPlace = false;
  }

  visit(step: Step): void {
    const learnt = this.resultOf(step);
    const destinations = [step.add?.destination, step.mul?.destination];
    destinations.forEach((to, unit) => {
      const base = unit === 0 ? this.addedToUniform(step) : undefined;
      if (to === 'unif_addr') this.seek(step, base);
      else if (typeof to === 'string' && writePorts[to].unit === 'tmu') this.request(step, writePorts[to], base);
    });
    if (step.readA === 'unif' || step.readB === 'unif') this.nextWord();
    destinations.forEach((to, unit) => typeof to === 'number' && this.known.set(to, unit === 0 ? learnt : {}));
  }

  private nextWord(): number {
    demand(this.knowsPlace, "a uniform is read after a branch, before the stream's address is set");
    return this.layout.uniformWords++;
  }

  private resultOf(step: Step): Knowledge {
    const { add, instruction } = step;
    if (add?.condition !== conditions.always) return {};
    const { signal, addOp, readB, immediate } = instruction;
    if (signal === signals.loadImmediate) return { immediate };
    const readsZero = signal === signals.smallImmediate && readB === 0 && [add.a, add.b].includes(fileMux.b);
    if (addOp === addOps.max && readsZero) return { notNegative: true };
    return addOp === addOps.min && this.besideUniform(step)?.notNegative ? { limit: this.layout.uniformWords } : {};
  }

  /** The adder's first operand, if its second is a uniform. */
  private besideUniform(step: Step): Knowledge | undefined {
    const { add } = step;
    return add && sourceAt(step, add.b) === 'unif' ? this.known.get(sourceAt(step, add.a)) : undefined;
  }

  private addedToUniform(step: Step): Knowledge | undefined {
    const { addOp, signal } = step.instruction;
    return addOp === addOps.add && signal !== signals.smallImmediate ? this.besideUniform(step) : undefined;
  }

  private seek({ instruction }: Step, base: Knowledge | undefined): void {
    const { uniformWords, streamAddresses } = this.layout;
    const isInForm = base?.immediate === 4 * (uniformWords + 1) && instruction.writeSwap === 0;
    demand(isInForm, "the stream's address is not the next word's offset, as an immediate, plus a uniform");
    streamAddresses.push(uniformWords);
    this.knowsPlace = true;
    this.owesAddress = false;
  }

  private request({ readA, readB }: Step, port: Port, base: Knowledge | undefined): void {
    const tmu = this.tmus[port.tmu ?? 0];
    const starts = port.coordinate === 's';
    if (starts && tmu.words.length === 0) {
      demand(base?.limit !== undefined, 'memory is read at an address that is not a clamped offset plus a uniform');
      tmu.words.push(this.layout.uniformWords, base.limit);
      tmu.direct = true;
    } else {
      demand(readA !== 'unif' && readB !== 'unif', 'a write to the TMU also reads a uniform');
      demand(!tmu.direct, 'a TMU samples a texture after it has read memory');
      tmu.words.push(this.nextWord());
    }
    if (starts) this.layout.lookups.push({ direct: tmu.direct, words: tmu.words.splice(0) });
  }
}

/** Throws if Linux would refuse the program. */
export function layOutUniforms(program: Program): StreamLayout {
  const { steps } = program;
  const blockStarts = new Set<number>();
  steps.forEach(({ instruction: { signal, immediate } }, index) => {
    const after = index + 1 + delaySlots;
    if (signal === signals.branch) blockStarts.add(after).add(after + immediate / instructionBytes);
  });
  const walk = new Walk();
  steps.forEach((step, index) => {
    try {
      if (blockStarts.has(index)) walk.enterBlock();
      const isBranch = step.instruction.signal === signals.branch;
      demand(!isBranch || index >= 2, 'one of the first two instructions is a branch');
      if (!isBranch) walk.visit(step);
      else if (step.instruction.immediate < 0) walk.owesAddress = true;
    } catch (error) {
      throw program.located(error, index);
    }
  });
  const { layout } = walk;
  if (walk.owesAddress) layout.streamAddresses.push(layout.uniformWords++);
  return layout;
}
