/**
 * Lays a kernel out with the hardware's structured branches. Each has a JIP, where the thread goes if no channel is left
 * running: the end of the innermost branch or loop. Some have a UIP too, where the channels that leave will go on.
 */
import { immediate, instruction, scalarRegion, type Instruction } from '../isa/instruction.js';
import type { OpcodeName } from '../isa/opcodes.js';
import type { Block, Node, Predication } from '../operation.js';
import { expand } from './expand.js';
import { nowhere, type Expander } from './expander.js';

/** A place in the code. */
export class Label {
  offset = 0;
}

export interface Branch {
  readonly instr: Instruction;
  readonly jip: Label;
  readonly uip: Label | undefined;
}

export type Item = Instruction | Branch | Label;

interface Scope {
  /** The `else`, `endif` or `while` that ends it, or outside all of them the last `halt`. */
  readonly end: Label;
  readonly loopEnd: Label | undefined;
}

const isJump = (item: Item | undefined, ...opcodes: OpcodeName[]): item is Branch =>
  item !== undefined && 'jip' in item && opcodes.includes(item.instr.opcode);

export class Layout {
  private readonly lastHalt = new Label();
  private readonly afterHalts = new Label();

  constructor(private readonly x: Expander) {}

  run(): Item[] {
    return this.list(this.x.program.body, { end: this.lastHalt, loopEnd: undefined });
  }

  private list(nodes: readonly Node[], scope: Scope): Item[] {
    return nodes.flatMap((node) => {
      if (node.kind === 'block') return this.block(node.block, scope);
      if (node.kind === 'if') return this.choice(node, scope);
      return node.kind === 'loop' ? this.loop(node.body) : [this.branch(node.kind, scope.end, scope.loopEnd)];
    });
  }

  private block({ instrs }: Block, scope: Scope): Item[] {
    const { x, lastHalt, afterHalts } = this;
    return instrs.flatMap((instr): Item[] => {
      const { opcode, fields } = instr.data;
      if (opcode === 'halt') return [this.branch('halt', scope.end, afterHalts, fields)];
      // The hardware wants every channel to have halted to a place before any goes on from there.
      if (opcode === 'halt-target') return [lastHalt, this.branch('halt', afterHalts, afterHalts), afterHalts];
      x.out = [];
      expand(x, instr, scope.end !== lastHalt);
      const location = x.program.locations?.get(instr);
      if (location) for (const made of x.out) x.program.locations?.set(made, location);
      return x.out;
    });
  }

  private choice(node: Node & { kind: 'if' }, scope: Scope): Item[] {
    const [firstEnd, secondEnd, afterElse, next] = [new Label(), new Label(), new Label(), new Label()];
    const whenTrue = this.list(node.thenList, { ...scope, end: firstEnd });
    const whenFalse = this.list(node.elseList, { ...scope, end: secondEnd });
    const test = { ...node.test, invert: node.test.invert !== (whenTrue.length === 0) };
    const endif = this.branch('endif', scope.end === this.lastHalt ? next : scope.end);
    if (whenTrue.length > 0 && whenFalse.length > 0) {
      const [start, middle] = [this.branch('if', afterElse, secondEnd, test), this.branch('else', secondEnd)];
      return [start, ...whenTrue, firstEnd, middle, afterElse, ...whenFalse, secondEnd, endif, next];
    }
    const only = [...whenTrue, ...whenFalse];
    const [first] = only;
    if (only.length === 0) return [];
    if (only.length === 1 && isJump(first, 'break', 'cont') && first.instr.predicate === 0)
      return [this.branch(first.instr.opcode, scope.end, first.uip, test)];
    return [this.branch('if', secondEnd, secondEnd, test), ...only, firstEnd, secondEnd, endif, next];
  }

  private loop(body: readonly Node[]): Item[] {
    const [start, end] = [new Label(), new Label()];
    const items = this.list(body, { end, loopEnd: end });
    const last = items.at(-1);
    // A `while` can make the last test itself, unless channels come to it by a `cont`, without having made it.
    const endsWithTest =
      isJump(last, 'break') &&
      last.instr.predicate !== 0 &&
      items.length > 1 &&
      !items.some((item) => isJump(item, 'cont'));
    if (!endsWithTest)
      return [
        start,
        ...(items.length > 0 ? items : [instruction('nop', nowhere(), [], { size: 1 })]),
        end,
        this.branch('while', start),
      ];
    const { predicate, invert, flag } = last.instr;
    return [
      start,
      ...items.slice(0, -1),
      end,
      this.branch('while', start, undefined, { predicate, flag, invert: !invert }),
    ];
  }

  private branch(opcode: OpcodeName, jip: Label, uip?: Label, test?: Partial<Predication>): Branch {
    const { width: size, program } = this.x;
    const align16 = program.mode === 'vec4';
    const distances = immediate(0, opcode === 'break' || opcode === 'cont' || opcode === 'halt' ? 'D' : 'W');
    const sources = [{ ...nowhere('D'), ...(align16 ? { vertical: 4, width: 4 } : scalarRegion) }, distances];
    return { instr: instruction(opcode, nowhere('D'), sources, { ...test, size, align16 }), jip, uip };
  }
}
