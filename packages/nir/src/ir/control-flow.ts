/**
 * Structured control flow. A list alternates blocks with `if`s and loops, and starts and ends with a block. A loop
 * repeats until a `break` or `return`.
 *
 * To a phi, a `Block` object stands for the edge that leaves it. So when a block is split, the object stays with the
 * second half, and when two merge, the second forwards to the first: no phi elsewhere ever needs an update.
 */
import { Census } from './census.js';
import type { Instr, JumpInstr, PhiInstr, Value } from './instr.js';
import type { Shader } from './shader.js';
import type { Variable } from './variable.js';

/** SPIR-V's loop controls but for unrolling, in the order of their bits. */
// prettier-ignore
export const loopCounts = [
  'dependency_infinite', 'dependency_length', 'min_iterations', 'max_iterations', 'iteration_multiple', 'peel_count',
  'partial_count',
] as const;

/** Each has the meaning that SPIR-V gives it. The first has no count there, and so is 1. */
export type LoopCounts = Readonly<Partial<Record<(typeof loopCounts)[number], number>>>;

/** Instructions that run in a row. It may be empty. */
export class Block {
  readonly kind = 'block';
  prev: If | Loop | null = null;
  next: If | Loop | null = null;
  first: Instr | null = null;
  last: Instr | null = null;
  /** The position in source order. Valid while the `controlFlowGraph` analysis is. */
  index = -1;
  /** @internal */
  mergedInto: Block | null = null;

  /** @internal */
  constructor(
    readonly fn: NirFunction,
    public list: CfList,
  ) {}

  /** The jump that ends it, if one does. */
  get jump(): JumpInstr | null {
    return this.last?.kind === 'jump' ? this.last : null;
  }

  phis(): PhiInstr[] {
    const phis: PhiInstr[] = [];
    for (let instr = this.first; instr?.kind === 'phi'; instr = instr.next) phis.push(instr);
    return phis;
  }

  firstAfterPhis(): Instr | null {
    let instr = this.first;
    while (instr?.kind === 'phi') instr = instr.next;
    return instr;
  }
}

/** The body of a function, a loop or a branch. It starts and ends with a block, and has one between any two nodes. */
export class CfList {
  first: Block;
  last: Block;

  /** @internal */
  constructor(
    fn: NirFunction,
    readonly owner: If | Loop | NirFunction,
  ) {
    this.first = this.last = new Block(fn, this);
  }

  isEmpty(): boolean {
    return this.first === this.last && this.first.first === null;
  }
}

/** Two branches and a condition, between two blocks. */
export class If {
  readonly kind = 'if';
  thenList: CfList;
  elseList: CfList;
  /** Whether the source asks for both branches to be run, and the results selected. */
  flatten: 'always' | 'never' | undefined = undefined;

  /** @internal */
  constructor(
    private tested: Value,
    public prev: Block,
    public next: Block,
  ) {
    this.thenList = new CfList(prev.fn, this);
    this.elseList = new CfList(prev.fn, this);
  }

  get condition(): Value {
    return (this.tested = this.tested.current());
  }

  set condition(value: Value) {
    this.tested = value;
    this.prev.fn.changed(false);
  }

  /** Exchanges the branches. `opposite` is the negation of the condition. */
  invert(opposite: Value): void {
    [this.thenList, this.elseList] = [this.elseList, this.thenList];
    this.tested = opposite;
    this.prev.fn.changed(true);
  }
}

/** Runs its body until a jump leaves it. */
export class Loop {
  readonly kind = 'loop';
  readonly body: CfList;
  /** What the source asks of the unroller. */
  unroll: 'always' | 'never' | undefined = undefined;
  /** What else the source says of it, for a driver that compiles our SPIR-V. */
  counts: LoopCounts | undefined = undefined;

  /** @internal */
  constructor(
    public prev: Block,
    public next: Block,
  ) {
    this.body = new CfList(prev.fn, this);
  }
}

/** A function, with its variables and its body. */
export class NirFunction {
  readonly kind = 'function';
  readonly body: CfList;
  /** Its own variables, which `params` are not among. */
  locals: Variable[] = [];
  /** One more than the highest instruction id. */
  valueCount = 0;
  /** Counts every edit, so a pass can tell whether it made progress. Cached analyses watch it. */
  version = 0;
  /** Counts the edits that change the graph. */
  controlFlowVersion = 0;
  readonly census = new Census();
  /** @internal */
  readonly analyses: ({ version: number; result: unknown } | undefined)[] = [];

  /** @internal */
  constructor(
    readonly shader: Shader,
    public name: string,
    readonly params: Variable[] = [],
  ) {
    this.body = new CfList(this, this);
  }

  /** Records an edit that the IR cannot see, such as a new `data`, so that cached analyses are made again. */
  changed(controlFlow: boolean): void {
    this.version++;
    if (controlFlow) this.controlFlowVersion++;
  }

  /** Lets its code be collected while the function is still held. It must not be compiled or run afterwards. */
  discardBody(): void {
    this.body.first = this.body.last = new Block(this, this.body);
    this.analyses.length = 0;
  }

  addLocal(variable: Variable): Variable {
    this.locals.push(variable);
    return variable;
  }
}

/** The predecessor that source `index` of a phi comes from. */
export function phiBlock(phi: PhiInstr, index: number): Block {
  let block = phi.data[index];
  while (block.mergedInto) block = block.mergedInto;
  return (phi.data[index] = block);
}

/** What a phi yields when control comes from `predecessor`. */
export function phiSourceFrom(phi: PhiInstr, predecessor: Block): Value | undefined {
  for (let i = 0; i < phi.srcCount; i++) if (phiBlock(phi, i) === predecessor) return phi.src(i);
  return undefined;
}

/** Says what a phi yields when control comes from `predecessor`. */
export function addPhiSource(phi: PhiInstr, predecessor: Block, value: Value): void {
  phi.data[phi.srcCount] = predecessor;
  phi.setSrc(phi.srcCount, value);
}
