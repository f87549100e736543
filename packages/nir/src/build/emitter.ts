import type { Bits, BitSize, SourceLocation } from '@tepui/core';
import { addPhiSource, type Block, type If, type Loop, type NirFunction } from '../ir/control-flow.js';
import { insertIf, insertLoop } from '../ir/edit.js';
import { createInstr, insertInstr, type ConstInstr, type Instr, type JumpInstr } from '../ir/instr.js';
import type { PhiInstr, UndefInstr, Value } from '../ir/instr.js';

/** The base of the builder: a place in a function, and control flow made at that place. */
export class Emitter {
  /** Given to each new instruction. */
  location: SourceLocation | undefined = undefined;
  /** The `FloatControls` given to each new instruction. */
  controls = 0;
  private cursorBlock: Block;
  private cursorNext: Instr | null;

  /** Starts at the end of the function. */
  constructor(readonly fn: NirFunction) {
    this.cursorBlock = fn.body.last;
    this.cursorNext = fn.body.last.jump;
  }

  /** The block that new instructions go into. */
  get block(): Block {
    return this.cursorNext !== null ? this.cursorNext.block : this.cursorBlock;
  }

  /** Whether the cursor follows a jump, where nothing may be added. */
  get hasJumped(): boolean {
    return this.cursorNext === null && this.cursorBlock.jump !== null;
  }

  /** Moves before `instr`, and takes on its location and float controls. `after` does likewise. */
  before(instr: Instr): this {
    return this.moveTo(instr.block, instr).standFor(instr);
  }

  after(instr: Instr): this {
    return this.moveTo(instr.block, instr.kind === 'phi' ? instr.block.firstAfterPhis() : instr.next).standFor(instr);
  }

  /** Moves to the start of `block`, after its phis. */
  atStart(block: Block): this {
    return this.moveTo(block, block.firstAfterPhis());
  }

  /** Moves to the end of `block`, before its jump. */
  atEnd(block: Block): this {
    return this.moveTo(block, block.jump);
  }

  /** Puts an instruction at the cursor. One that is in a block already moves. */
  insert<I extends Instr>(instr: I): I {
    instr.location = this.location;
    insertInstr(instr, this.block, this.cursorNext);
    return instr;
  }

  /** A constant from the bits of each component. */
  constant(bits: readonly Bits[], bitSize: BitSize): ConstInstr {
    // V8 has six kinds of array for numbers. Copies from one literal are all of one kind, and so are quick to read.
    // Unlike an index, `at` reads each kind as it is, and does not first convert it.
    const data = [bits.at(0) ?? 0];
    for (let i = 1; i < bits.length; i++) data.push(bits.at(i) ?? 0);
    return this.insert(createInstr('const', null, data, bits.length, bitSize));
  }

  undef(components: number, bitSize: BitSize): UndefInstr {
    return this.insert(createInstr('undef', null, null, components, bitSize));
  }

  /** A phi with no sources yet, at the top of `block`. */
  phi(components: number, bitSize: BitSize, block = this.block): PhiInstr {
    const phi = createInstr('phi', null, [], components, bitSize);
    insertInstr(phi, block, block.first);
    return phi;
  }

  /** Nothing may follow it in its list. */
  jump(op: JumpInstr['op']): JumpInstr {
    return this.insert(createInstr('jump', op, null, 0, 32));
  }

  /** Inserts an `if`, and moves into its first branch. Follow with `beginElse` if needed, then `end`. */
  beginIf(condition: Value): If {
    const node = insertIf(this.block, this.cursorNext, condition);
    this.atEnd(node.thenList.last);
    return node;
  }

  beginElse(node: If): void {
    this.atEnd(node.elseList.last);
  }

  /** Inserts a loop, and moves into it. Its header's phis come from `loop.prev`. Follow with `end`. */
  beginLoop(): Loop {
    const node = insertLoop(this.block, this.cursorNext);
    this.atEnd(node.body.last);
    return node;
  }

  /** Moves to just after an `if` or a loop. */
  end(node: If | Loop): void {
    this.atStart(node.next);
  }

  /** A whole `if`. The cursor ends after it. */
  ifThen(condition: Value, buildThen: () => void, buildElse?: () => void): If {
    const node = this.beginIf(condition);
    buildThen();
    this.beginElse(node);
    buildElse?.();
    this.end(node);
    return node;
  }

  /** Evaluates only the chosen branch, and yields its value. */
  ifValue(condition: Value, buildThen: () => Value, buildElse: () => Value): Value {
    const node = this.beginIf(condition);
    const thenValue = buildThen();
    this.beginElse(node);
    const elseValue = buildElse();
    this.end(node);
    return this.ifPhi(node, thenValue, elseValue);
  }

  /** Merges a value from each branch of a finished `if`. */
  ifPhi(node: If, thenValue: Value, elseValue: Value): PhiInstr {
    const phi = this.phi(thenValue.components, thenValue.bitSize, node.next);
    addPhiSource(phi, node.thenList.last, thenValue);
    addPhiSource(phi, node.elseList.last, elseValue);
    return phi;
  }

  private moveTo(block: Block, next: Instr | null): this {
    this.cursorBlock = block;
    this.cursorNext = next;
    return this;
  }

  private standFor(instr: Instr): this {
    this.location = instr.location;
    this.controls = instr.controls;
    return this;
  }
}
