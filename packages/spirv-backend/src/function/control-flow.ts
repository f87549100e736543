/** NIR's structured control flow as SPIR-V's blocks and merge instructions. Unreachable code is left out. */
import { intrinsics, phiSourceFrom, type Block, type CfList, type If, type Loop, type PhiInstr } from '@tepui/nir';
import { enumValue, type Op } from '@tepui/spirv';
import { emitInstr } from '../instructions/index.js';
import { endingOf, stageEndings } from '../instructions/rays.js';
import type { Node, Operand } from '../module/node.js';
import { shapeOf } from '../module/types.js';
import type { Emitter } from './emitter.js';
import { loopControl, oppositeTest } from './loop-control.js';

/** A SPIR-V block that several can branch to, where the phis of a NIR block are. */
interface Join {
  readonly label: Node;
  readonly phis: readonly PhiInstr[];
  /** Each way in, with its value for each phi. */
  readonly edges: { readonly from: Node; readonly values: readonly Node[] }[];
  /** The class of each phi, which the first edge settles. */
  classes?: Node['shape']['class'][];
}

interface OpenLoop {
  readonly break: Join;
  readonly continue: Join;
}

/** What a function with parameters does first, and what it returns. */
interface Ends {
  readonly start: () => void;
  readonly result: () => Node;
}

export class ControlFlow {
  /** The label of the block being written, unless that place cannot be reached. */
  private current: Node | undefined;
  /** The operands of the `OpLoopMerge` that the current block still lacks. */
  private loopMerge: Operand[] | undefined;
  private loop: OpenLoop | undefined;

  private ends: Ends | undefined;

  constructor(private readonly e: Emitter) {}

  emitFunction(body: CfList, ends?: Ends): void {
    this.start(this.label());
    this.ends = ends;
    ends?.start();
    this.list(body);
    if (this.current) this.return();
  }

  private list(list: CfList): void {
    for (let block: Block | undefined = list.first; block && this.current; block = block.next?.next) {
      this.block(block);
      if (!this.isReachable()) return;
      if (block.next?.kind === 'if') this.selection(block.next);
      else if (block.next) this.repetition(block.next);
    }
  }

  private isReachable(): boolean {
    return this.current !== undefined;
  }

  private block(block: Block): void {
    for (let instr = block.firstAfterPhis(); instr && this.isReachable(); instr = instr.next) {
      if (instr.kind === 'jump') {
        if (instr.op === 'return' || !this.loop) this.return();
        else this.branch(this.loop[instr.op], block);
      } else if (instr.op === intrinsics.terminate) {
        this.terminate();
      } else if (instr.kind === 'intrinsic' && stageEndings.has(instr.op)) {
        this.leave(...endingOf(this.e, instr));
      } else if (instr.op === intrinsics.terminate_if) {
        this.conditionally(this.e.value(instr.src(0)), () => this.terminate());
      } else if (instr.op === intrinsics.demote || instr.op === intrinsics.demote_if) {
        this.e.module.require('DemoteToHelperInvocation');
        const demote = (): void => void this.e.effect('DemoteToHelperInvocation');
        if (instr.srcCount === 0) demote();
        else this.conditionally(this.e.value(instr.src(0)), demote);
      } else {
        emitInstr(this.e, instr);
      }
    }
  }

  private conditionally(condition: Node, emit: () => void): void {
    const [then, merge] = [this.label(), this.label()];
    this.openSelection(merge);
    this.end('BranchConditional', [condition, then, merge]);
    this.start(then);
    emit();
    if (this.current) this.end('Branch', [merge]);
    this.start(merge);
  }

  private selection(node: If): void {
    const condition = this.e.value(node.condition);
    const merge = this.join(node.next);
    const lists = [node.thenList, node.elseList];
    // An arm that does nothing, or only jumps, needs no block.
    const shortcuts = lists.map((list) => this.shortcut(list, merge));
    if (shortcuts[0] === shortcuts[1]) shortcuts[0] = undefined;
    const onlyLeaves = !node.flatten && shortcuts.every(Boolean) && shortcuts.includes(merge);
    if (!onlyLeaves) this.leaveLoopHeader();
    shortcuts.forEach((join, i) => join && this.addEdge(join, lists[i].last));
    const targets = shortcuts.map((join) => join?.label ?? this.label());
    if (!onlyLeaves) this.openSelection(merge.label, node.flatten);
    const stays = this.loopMerge && shortcuts[0] === this.loop?.break ? oppositeTest(this.e, condition) : undefined;
    this.end('BranchConditional', stays ? [stays, targets[1], targets[0]] : [condition, ...targets]);
    lists.forEach((list, i) => {
      if (shortcuts[i]) return;
      this.start(targets[i]);
      this.e.nested(() => {
        this.list(list);
        this.branch(merge, list.last);
      });
    });
    this.enter(merge);
  }

  private shortcut({ first, last }: CfList, merge: Join): Join | undefined {
    if (first !== last) return undefined;
    let instr = first.first;
    while (instr?.kind === 'const' || instr?.kind === 'undef') instr = instr.next;
    if (!instr) return merge;
    return instr.kind === 'jump' && instr.op !== 'return' ? this.loop?.[instr.op] : undefined;
  }

  private repetition(node: Loop): void {
    const { prev, body, next } = node;
    const { e } = this;
    const header = this.join(body.first);
    this.branch(header, prev);
    this.start(header.label);
    const [{ from, values }] = header.edges;
    const phis = values.map((value) => e.append('Phi', value.type, [value, from]));
    phis.forEach((phi, i) => e.define(header.phis[i], phi));

    const outer = this.loop;
    const loop = { break: this.join(next), continue: this.join(body.first, header.classes) };

    this.loopMerge = [loop.break.label, loop.continue.label, ...loopControl(node, e.module.version)];
    this.loop = loop;
    e.nested(() => {
      this.list(body);
      this.branch(loop.continue, body.last);
    });
    this.loop = outer;

    this.start(loop.continue.label);
    phis.forEach((phi, i) =>
      phi.operands.push(this.merged(loop.continue, i) ?? e.types.undefined(phi.shape), loop.continue.label),
    );
    this.end('Branch', [header.label]);
    this.enter(loop.break);
  }

  private join(block: Block, classes?: Join['classes']): Join {
    return { label: this.label(), phis: block.phis(), edges: [], classes };
  }

  /** Notes that the current block goes to `join`, where `block` does in NIR. */
  private addEdge(join: Join, block: Block): void {
    const { e, current: from } = this;
    if (!from) return;
    const classes = (join.classes ??= join.phis.map((phi) => e.passedClass(phi, phi.sources())));
    const values = join.phis.map((phi, i) => {
      const source = phiSourceFrom(phi, block);
      return source ? e.value(source, classes[i]) : e.types.undefined(shapeOf(classes[i], phi.bitSize, phi.components));
    });
    join.edges.push({ from, values });
  }

  private branch(join: Join, block: Block): void {
    if (!this.current) return;
    this.addEdge(join, block);
    this.end('Branch', [join.label]);
  }

  private enter(join: Join): void {
    this.start(join.label);
    if (join.edges.length === 0) this.end('Unreachable');
    join.phis.forEach((phi, i) => {
      const value = this.merged(join, i);
      if (value) this.e.define(phi, value);
    });
  }

  private merged({ edges }: Join, index: number): Node | undefined {
    const value = edges.at(0)?.values[index];
    if (!value || edges.every(({ values }) => values[index] === value)) return value;
    const operands: Node[] = [];
    for (const { from, values } of edges) operands.push(values[index], from);
    return this.e.append('Phi', value.type, operands);
  }

  private openSelection(merge: Node, flatten?: If['flatten']): void {
    this.leaveLoopHeader();
    const control = flatten ? ({ always: 'Flatten', never: 'DontFlatten' } as const)[flatten] : 'None';
    this.e.effect('SelectionMerge', [merge, enumValue('SelectionControl', control)]);
  }

  private terminate(): void {
    this.leave(this.e.module.version < '1.6' ? 'Kill' : 'TerminateInvocation');
  }

  private return(): void {
    if (this.ends) this.leave('ReturnValue', [this.ends.result()]);
    else this.leave('Return');
  }

  private leave(op: Op, operands?: Operand[]): void {
    this.leaveLoopHeader();
    this.end(op, operands);
  }

  /** Starts a new block if this one is a loop's header, which must end in a branch and cannot also head a selection. */
  private leaveLoopHeader(): void {
    if (!this.loopMerge) return;
    const label = this.label();
    this.end('Branch', [label]);
    this.start(label);
  }

  private label(): Node {
    return this.e.module.keep(this.e.module.node('Label', undefined));
  }

  private start(label: Node): void {
    this.e.module.code.push(label);
    this.current = label;
    this.e.lastMatrix = undefined;
  }

  private end(op: Op, operands: Operand[] = []): void {
    if (this.loopMerge) this.e.effect('LoopMerge', this.loopMerge);
    this.loopMerge = undefined;
    this.e.effect(op, operands);
    this.current = undefined;
  }
}
