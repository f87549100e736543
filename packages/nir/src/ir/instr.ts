/**
 * Instructions. An instruction is also the SSA value that it defines.
 *
 * All kinds share one class, so that every property access in a pass is monomorphic; the interfaces are typed views
 * of it, told apart by `kind`. There are no use lists. `replaceWith` leaves a forwarding pointer that `src` follows,
 * so replacing a value costs the same however often it is used. The `uses` analysis finds users when a pass needs them.
 */
import { CompileError, type Bits, type BitSize, type SourceLocation, type Type } from '@tepui/core';
import type { AluOp } from '../ops/alu-op.js';
import type { IntrinsicOp } from '../ops/intrinsic-op.js';
import type { TexInfo, TexOp } from '../ops/texture.js';
import type { Block, NirFunction } from './control-flow.js';
import { identitySwizzle, type Swizzle } from './swizzle.js';
import type { Variable, VariableMode } from './variable.js';

/** What an optimisation must respect in a floating-point instruction, as a bit set. */
export const FloatControls = {
  /** No change of result at all: no contraction, no reassociation. It implies the next three. */
  exact: 1,
  preserveNan: 2,
  preserveInfinity: 4,
  preserveSignedZero: 8,
  preserveDenormals: 16,
  /** Sixteen bits are enough. */
  mediump: 32,
  /** An addition within a matrix product, for which the source gave no order of terms. */
  matrixSum: 64,
  /** `mediump` for integers: the result fits 16 bits, with a sign or without. */
  mediumInt: 128,
  mediumUint: 256,
  /** With `matrixSum`: more terms of the same product are still to be added. */
  partialSum: 512,
} as const;

/** What instructions of every kind have. */
export interface InstrBase {
  /** Unique in its function, and below `fn.valueCount`: an index for side tables. */
  readonly id: number;
  bitSize: BitSize;
  /** 0 if the instruction defines no value. At most 4 for ALU instructions, and 16 for others. */
  components: number;
  /** Meaningless until the instruction is inserted, and stale once it is removed. */
  readonly block: Block;
  readonly prev: Instr | null;
  readonly next: Instr | null;
  location: SourceLocation | undefined;
  /** A set of `FloatControls` bits. */
  controls: number;
  readonly srcCount: number;
  src(index: number): Value;
  /** A fresh array: on a hot path, loop over `src` instead. */
  sources(): Value[];
  /** An `index` of `srcCount` appends a source. Only ALU instructions have swizzles. */
  setSrc(index: number, value: Value, swizzle?: Swizzle): void;
  /** Drops the sources from `count` on. @internal */
  truncateSources(count: number): void;
  /** Makes every use of this value, present or future, a use of `value`, and removes this instruction. */
  replaceWith(value: Value): void;
  /** The value that stands for this one now: itself, unless it has been replaced. */
  current(): Value;
  /** Takes it out of its block. Nothing may still use it. */
  remove(): void;
  isRemoved(): boolean;
}

/** A pure function of its sources, each of which has a swizzle. */
export interface AluInstr extends InstrBase {
  readonly kind: 'alu';
  readonly op: AluOp;
  swizzle(index: number): Swizzle;
}

/** An operation that is no pure arithmetic, with named indices. To read those, narrow it with `is` or its kin. */
export interface IntrinsicInstr<Op extends IntrinsicOp = IntrinsicOp> extends InstrBase {
  readonly kind: 'intrinsic';
  readonly op: Op;
  /** The indices that the opcode declares. Change them by assigning a new object. */
  data: Op['indices'];
}

/** Sampling, a fetch or a query, with named sources. */
export interface TexInstr extends InstrBase {
  readonly kind: 'tex';
  readonly op: TexOp;
  data: TexInfo;
}

/** A constant, with the bits of each component. */
export interface ConstInstr extends InstrBase {
  readonly kind: 'const';
  readonly op: null;
  readonly data: readonly Bits[];
}

/** Any value at all, chosen anew at each use. The interpreter reads zero. */
export interface UndefInstr extends InstrBase {
  readonly kind: 'undef';
  readonly op: null;
}

/** Read its predecessors with `phiBlock`, and add a source with `addPhiSource`. */
export interface PhiInstr extends InstrBase {
  readonly kind: 'phi';
  readonly op: null;
  /** @internal */
  readonly data: Block[];
}

/** What a deref refers to. */
export interface DerefInfo {
  readonly type: Type;
  readonly mode: VariableMode;
  /** The variable at the root of the chain; null below a cast. */
  readonly variable: Variable | null;
  /** The field that a `struct` deref selects. */
  readonly field: number;
}

/**
 * A reference to storage. `var` has no source; `array` (into an array, matrix or vector) has its parent and an index;
 * `struct` its parent; `cast` a 64-bit device address. A deref never passes through a phi or an ALU instruction.
 */
export interface DerefInstr extends InstrBase {
  readonly kind: 'deref';
  readonly op: 'var' | 'array' | 'struct' | 'cast';
  data: DerefInfo;
}

/** Its sources are derefs, one for each parameter of the callee, which is `data`. */
export interface CallInstr extends InstrBase {
  readonly kind: 'call';
  readonly op: null;
  readonly data: NirFunction;
}

/** A jump ends its block, and that block ends its list. */
export interface JumpInstr extends InstrBase {
  readonly kind: 'jump';
  readonly op: 'break' | 'continue' | 'return';
}

/** Any instruction. Tell them apart by `kind`. */
export type Instr =
  AluInstr | IntrinsicInstr | TexInstr | ConstInstr | UndefInstr | PhiInstr | DerefInstr | CallInstr | JumpInstr;

/** An instruction, seen as its result. */
export type Value = Instr;

/** The instructions of one kind. */
export type InstrOf<Kind extends Instr['kind']> = Extract<Instr, { kind: Kind }>;
type DataOf<I> = I extends { data: infer Data } ? Data : null;

const inlineSources = 4;

class Node {
  // What every walk reads comes first, so that it lies in few cache lines.
  next: Node | null = null;
  private replacement: Node | null = null;
  id = -1;
  srcCount = 0;
  private src0: Node | null = null;
  private src1: Node | null = null;
  private swizzles01 = 0;
  block: Block | null = null;
  prev: Node | null = null;
  /** Whether a source has been set or replaced since `takeNewSources` last asked. */
  hasNewSources = false;
  /** From the function's census, or -1 while it is in no block. */
  receipt = -1;
  controls = 0;
  location: SourceLocation | undefined = undefined;
  private src2: Node | null = null;
  private src3: Node | null = null;
  private swizzles23 = 0;
  private moreSources: Node[] | null = null;

  constructor(
    readonly kind: Instr['kind'],
    readonly op: unknown,
    public data: unknown,
    public components: number,
    public bitSize: BitSize,
  ) {}

  /** No method is called more often. It is short, so that V8 can inline it everywhere. */
  src(index: number): Node {
    const stored = index === 0 ? this.src0 : index === 1 ? this.src1 : null;
    return stored !== null && stored.replacement === null ? stored : this.lookUp(index);
  }

  sources(): Node[] {
    const sources: Node[] = [];
    for (let i = 0; i < this.srcCount; i++) sources.push(this.src(i));
    return sources;
  }

  swizzle(index: number): Swizzle {
    return ((index < 2 ? this.swizzles01 : this.swizzles23) >> ((index & 1) * 16)) & 0xffff;
  }

  setSrc(index: number, value: Node, swizzle: Swizzle = identitySwizzle): void {
    this.store(index, value);
    if (index >= this.srcCount) this.srcCount = index + 1;
    const shift = (index & 1) * 16;
    if (index < 2) this.swizzles01 = (this.swizzles01 & ~(0xffff << shift)) | (swizzle << shift);
    else if (index < 4) this.swizzles23 = (this.swizzles23 & ~(0xffff << shift)) | (swizzle << shift);
    if (this.block !== null) this.block.fn.version++;
  }

  truncateSources(count: number): void {
    this.srcCount = count;
    if (this.block) this.block.fn.version++;
  }

  replaceWith(value: Node): void {
    const target = value.current();
    if (target === this) return;
    this.replacement = target;
    this.remove();
  }

  current(): Node {
    return this.replacement === null ? this : this.followReplacements(this.replacement);
  }

  remove(): void {
    const { block, prev, next } = this;
    if (this.receipt < 0 || block === null) return;
    if (prev !== null) prev.next = next;
    else block.first = next as Instr | null;
    if (next !== null) next.prev = prev;
    else block.last = prev as Instr | null;
    block.fn.census.remove(this.receipt);
    this.receipt = -1;
    block.fn.changed(this.kind === 'jump');
  }

  isRemoved(): boolean {
    return this.receipt < 0;
  }

  private lookUp(index: number): Node {
    const stored = this.stored(index);
    if (!stored) throw new RangeError(`this ${this.kind} instruction has no source ${index}`);
    return stored.replacement === null ? stored : this.store(index, stored.current());
  }

  private followReplacements(first: Node): Node {
    let last = first;
    while (last.replacement !== null) last = last.replacement;
    // Shortening the whole path keeps a long chain of replacements from being walked once for each link.
    let link: Node | null = first;
    while (link !== null && link !== last) {
      const following: Node | null = link.replacement;
      link.replacement = last;
      link = following;
    }
    return (this.replacement = last);
  }

  private stored(index: number): Node | null | undefined {
    if (index < 2) return index === 0 ? this.src0 : this.src1;
    if (index < inlineSources) return index === 2 ? this.src2 : this.src3;
    return this.moreSources?.[index - inlineSources];
  }

  private store(index: number, value: Node): Node {
    this.hasNewSources = true;
    if (index === 0) this.src0 = value;
    else if (index === 1) this.src1 = value;
    else if (index === 2) this.src2 = value;
    else if (index === 3) this.src3 = value;
    else (this.moreSources ??= [])[index - inlineSources] = value;
    return value;
  }
}

/**
 * Whether the instruction is new, or has another source than when this was last asked of it. A replaced source counts
 * once `src` has been called for it. Only one pass can use this: `opt-simplify` does.
 */
export function takeNewSources(instr: Instr): boolean {
  const node = instr as unknown as Node;
  const { hasNewSources } = node;
  node.hasNewSources = false;
  return hasNewSources;
}

/** Makes `takeNewSources` say yes. */
export function noteNewSources(instr: Instr): void {
  (instr as unknown as Node).hasNewSources = true;
}

/** An instruction with no sources, in no block. */
export function createInstr<Kind extends Instr['kind']>(
  kind: Kind,
  op: InstrOf<Kind>['op'],
  data: DataOf<InstrOf<Kind>>,
  components: number,
  bitSize: BitSize,
): InstrOf<Kind> {
  return new Node(kind, op, data, components, bitSize) as unknown as InstrOf<Kind>;
}

/**
 * Inlining, unrolling and the like can multiply a function's size. At 200 bytes for an instruction, this limit stops
 * them well before a heap of 1 GB runs out.
 */
const mostInstructions = 3_000_000;

function tooLarge({ name, shader: { info } }: NirFunction): CompileError {
  const location = info.file === undefined ? undefined : { file: info.file, line: 0, column: 0 };
  return CompileError.of(
    'limit',
    `'${name}' grows to more than the limit of ${mostInstructions} instructions`,
    location,
  );
}

/** Puts `instr` before `before`, or at the end of `block` if that is null. If it is in a block already, it moves. */
export function insertInstr(instr: Instr, block: Block, before: Instr | null): void {
  const node = instr as unknown as Node;
  if (node.receipt >= 0) node.remove();
  const { fn } = block;
  const next = before as unknown as Node | null;
  const prev = next !== null ? next.prev : (block.last as unknown as Node | null);
  node.block = block;
  node.prev = prev;
  node.next = next;
  node.receipt = fn.census.add(instr);
  if (node.id < 0) node.id = fn.valueCount++;
  if (node.id >= mostInstructions) throw tooLarge(fn);
  if (prev !== null) prev.next = node;
  else block.first = instr;
  if (next !== null) next.prev = node;
  else block.last = instr;
  fn.changed(node.kind === 'jump');
}
