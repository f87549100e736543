import {
  addPhiSource,
  phiBlock,
  type Block,
  type CfList,
  type If,
  type Loop,
  type NirFunction,
} from '../ir/control-flow.js';
import { createInstr, insertInstr, type Instr, type PhiInstr, type Value } from '../ir/instr.js';
import { asDeref } from '../ir/query.js';
import { Shader } from '../ir/shader.js';
import type { Variable } from '../ir/variable.js';
import { nextBlock } from '../ir/walk.js';
import { Builder } from './builder.js';

/**
 * Copies code to a builder's cursor. What the maps do not mention stands for itself, and an instruction that `values`
 * holds beforehand is not copied: that is how a caller binds parameters, or a loop header's phis.
 */
export class Cloner {
  readonly values = new Map<Value, Value>();
  readonly variables = new Map<Variable, Variable>();
  readonly functions = new Map<NirFunction, NirFunction>();
  /** For each copied block, the block that the same edge leaves in the copy. */
  readonly blocks = new Map<Block, Block>();
  private pendingPhis: [original: PhiInstr, copy: PhiInstr][] = [];

  /** With `fold`, arithmetic on what has become constant is folded on the way. */
  constructor(
    private readonly b: Builder,
    private readonly fold = false,
  ) {}

  /** The copy of a value, or the value itself if it has none. */
  value(original: Value): Value {
    return this.values.get(original)?.current() ?? original;
  }

  /** Copies a whole list. Phis outside it get no sources for the jumps inside it. */
  list(list: CfList): void {
    for (let block: Block | undefined = list.first; block; block = block.next?.next) this.blockAndNode(block);
    this.finish();
  }

  /** Copies a block's instructions, and the `if` or loop that follows it. Call `finish` after the last. */
  blockAndNode(start: Block): void {
    const { b } = this;
    const open: (If | Loop)[] = [];
    for (let block: Block | null = start; block; block = open.length > 0 ? nextBlock(block) : null) {
      for (let instr = block.first; instr !== null; instr = instr.next) {
        if (!this.values.has(instr)) this.values.set(instr, this.instr(instr));
      }
      const { next, list } = block;
      if (next) {
        const copy = next.kind === 'if' ? b.beginIf(this.value(next.condition)) : b.beginLoop();
        if (next.kind === 'loop' && copy.kind === 'loop') [copy.unroll, copy.counts] = [next.unroll, next.counts];
        if (next.kind === 'if' && copy.kind === 'if') copy.flatten = next.flatten;
        this.blocks.set(block, copy.prev);
        open.push(copy);
        continue;
      }
      this.blocks.set(block, b.block);
      const copy = open.at(-1);
      if (copy?.kind === 'if' && list.owner.kind === 'if' && list === list.owner.thenList) {
        b.beginElse(copy);
      } else if (copy) {
        b.end(copy);
        open.pop();
      }
    }
  }

  /** Gives the copied phis their sources. */
  finish(): void {
    for (const [original, copy] of this.pendingPhis) {
      for (let i = 0; i < original.srcCount; i++) {
        const predecessor = phiBlock(original, i);
        addPhiSource(copy, this.blocks.get(predecessor) ?? predecessor, this.value(original.src(i)));
      }
    }
    this.pendingPhis = [];
  }

  /** Copies one instruction. */
  instr(instr: Instr): Value {
    const { b } = this;
    b.location = instr.location;
    b.controls = instr.controls;
    switch (instr.kind) {
      case 'alu': {
        const copy = createInstr('alu', instr.op, null, instr.components, instr.bitSize);
        for (let i = 0; i < instr.srcCount; i++) copy.setSrc(i, this.value(instr.src(i)), instr.swizzle(i));
        copy.controls = instr.controls;
        return this.fold ? b.finishAlu(copy) : b.insert(copy);
      }
      case 'phi': {
        const copy = createInstr('phi', null, [], instr.components, instr.bitSize);
        const previous = instr.prev && this.values.get(instr.prev);
        const follows = previous?.kind === 'phi' && previous.block === b.block;
        insertInstr(copy, b.block, follows ? previous.next : b.block.first);
        this.pendingPhis.push([instr, copy]);
        return copy;
      }
      case 'deref': {
        // Rebuilt rather than copied, since the root may now be another variable, of another mode or layout.
        const { variable, type, field } = instr.data;
        if (instr.op === 'var' && variable) return b.derefVar(this.variables.get(variable) ?? variable);
        const parent = this.value(instr.src(0));
        if (instr.op === 'cast') return b.derefCast(parent, type);
        if (instr.op === 'struct') return b.derefStruct(asDeref(parent), field);
        return b.derefArray(asDeref(parent), this.value(instr.src(1)));
      }
      default: {
        const data = instr.kind === 'call' ? (this.functions.get(instr.data) ?? instr.data) : dataOf(instr);
        const copy = createInstr(instr.kind, instr.op, data, instr.components, instr.bitSize);
        for (let i = 0; i < instr.srcCount; i++) copy.setSrc(i, this.value(instr.src(i)));
        copy.controls = instr.controls;
        return b.insert(copy);
      }
    }
  }
}

function dataOf(instr: Instr) {
  return instr.kind === 'intrinsic' || instr.kind === 'tex' || instr.kind === 'const' ? instr.data : null;
}

/** A copy that shares nothing mutable with the original. */
export function cloneShader(shader: Shader): Shader {
  const copy = new Shader(shader.stage, { ...shader.info }, shader.entry.name);
  copy.location = shader.location;
  const variables = new Map<Variable, Variable>();
  const cloneVariable = (variable: Variable) => {
    const clone = { ...variable };
    variables.set(variable, clone);
    return clone;
  };
  copy.variables = shader.variables.map(cloneVariable);
  for (const fn of shader.functions.slice(1)) copy.addFunction(fn.name, fn.params.map(cloneVariable));
  const functions = new Map(shader.functions.map((fn, i) => [fn, copy.functions[i]]));
  for (const [fn, target] of functions) {
    target.locals = fn.locals.map(cloneVariable);
    Object.assign(new Cloner(new Builder(target)), { variables, functions }).list(fn.body);
  }
  return copy;
}
