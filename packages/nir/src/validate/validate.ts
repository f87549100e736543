import { scalarCount, type Type } from '@tepui/core';
import { dominance, type Dominance } from '../analysis/dominance.js';
import { controlFlowGraph, type ControlFlowGraph } from '../analysis/graph.js';
import { phiBlock, type Block, type NirFunction } from '../ir/control-flow.js';
import type { Instr, PhiInstr, Value } from '../ir/instr.js';
import type { Shader } from '../ir/shader.js';
import type { Variable } from '../ir/variable.js';
import { printShader } from '../text/print.js';
import { shapeText } from './complaint.js';
import { checkInstr } from './instr-rules.js';
import { checkStageMemory } from './ray-rules.js';

export interface Fault {
  readonly message: string;
  readonly instr?: Instr;
}

/** Throws an error that shows the first broken invariant, in the text around it. */
export function validateShader(shader: Shader): void {
  const fault = findFault(shader);
  if (!fault) return;
  const marker = '<-- here';
  const lines = printShader(shader, { annotate: (instr) => (instr === fault.instr ? marker : undefined) }).split('\n');
  const at = lines.findIndex((line) => line.endsWith(marker));
  throw new Error([fault.message, ...(at < 0 ? [] : lines.slice(Math.max(at - 8, 0), at + 3))].join('\n'));
}

export function findFault(shader: Shader): Fault | undefined {
  if (shader.functions[0] !== shader.entry || shader.entry.params.length > 0) {
    return { message: 'the entry point must come first, and have no parameters' };
  }
  const globals = new Set(shader.variables);
  for (const variable of shader.variables) {
    const message =
      checkVariable(variable, !['local', 'param', 'global'].includes(variable.mode)) ??
      checkStageMemory(variable, shader.stage);
    if (message) return { message };
  }
  const functions = new Set(shader.functions);
  for (const fn of functions) {
    const fault = new FunctionChecker(fn, globals, functions).check();
    if (fault) return fault;
  }
  return undefined;
}

function checkVariable(variable: Variable, belongs: boolean): string | undefined {
  const { name, mode, type, initializer } = variable;
  if (!belongs) return `variable '${name}' of mode ${mode} is declared in the wrong place`;
  const outer = mode === 'input' || mode === 'output' ? Number(variable.perVertex) + variable.blockDimensions : 0;
  if (outer > arrayDepth(type)) return `'${name}' lacks the array dimensions that its vertices and its blocks take`;
  if (!initializer || initializer.length === scalarCount(type)) return undefined;
  return `the initializer of '${name}' has ${initializer.length} scalars, not ${scalarCount(type)}`;
}

function arrayDepth(type: Type): number {
  return type.kind === 'array' ? 1 + arrayDepth(type.element) : 0;
}

class FunctionChecker {
  private readonly graph: ControlFlowGraph;
  private readonly dominators: Dominance;
  private readonly locals: ReadonlySet<Variable>;
  /** The instructions that are in the function, by id, and their order. */
  private readonly present: (Instr | undefined)[];
  private readonly order: Int32Array;

  constructor(
    private readonly fn: NirFunction,
    private readonly globals: ReadonlySet<Variable>,
    private readonly functions: ReadonlySet<NirFunction>,
  ) {
    this.graph = controlFlowGraph(fn);
    this.dominators = dominance(fn);
    this.locals = new Set([...fn.params, ...fn.locals]);
    this.present = Array<Instr | undefined>(fn.valueCount).fill(undefined);
    this.order = new Int32Array(fn.valueCount);
  }

  check(): Fault | undefined {
    const { fn, graph } = this;
    for (const variable of this.locals) {
      const message = checkVariable(variable, variable.mode === 'local' || fn.params.includes(variable));
      if (message) return { message };
    }
    let position = 0;
    for (const block of graph.blocks) {
      for (let instr = block.first; instr; instr = instr.next) {
        if (instr.block !== block || this.present[instr.id]) {
          return { message: 'an instruction is linked wrongly', instr };
        }
        this.present[instr.id] = instr;
        this.order[instr.id] = position++;
      }
    }
    for (const block of graph.blocks) {
      for (let instr = block.first; instr; instr = instr.next) {
        const message = this.checkPlace(instr) ?? this.checkSources(instr) ?? checkInstr(instr);
        if (message) return { message, instr };
      }
      const message = this.checkBlockEnd(block);
      if (message) return { message, instr: block.last ?? undefined };
    }
    return undefined;
  }

  private checkPlace(instr: Instr): string | undefined {
    const { block } = instr;
    if (instr.kind === 'phi' && instr.prev && instr.prev.kind !== 'phi') return 'a phi must be at the top of its block';
    if (instr.kind === 'call' && !this.functions.has(instr.data)) return 'the callee is not in the shader';
    if (instr.kind === 'deref' && instr.data.variable) {
      const { variable } = instr.data;
      if (!this.globals.has(variable) && !this.locals.has(variable)) {
        return `variable '${variable.name}' is not declared`;
      }
    }
    if (instr.kind !== 'jump') return undefined;
    if (instr.next || block.next) return 'a jump must end its list';
    return instr.op === 'return' || this.graph.loops[block.index] ? undefined : `${instr.op} outside a loop`;
  }

  private checkSources(instr: Instr): string | undefined {
    if (instr.kind === 'phi') return this.checkPhi(instr);
    for (let index = 0; index < instr.srcCount; index++) {
      const problem = this.checkUse(instr.src(index), instr.block, this.order[instr.id]);
      if (problem) return `source ${index} ${problem}`;
    }
    return undefined;
  }

  private checkPhi(phi: PhiInstr): string | undefined {
    const edges = new Set(this.graph.predecessors[phi.block.index]);
    const count = edges.size;
    for (let index = 0; index < phi.srcCount; index++) {
      const predecessor = phiBlock(phi, index);
      if (!edges.delete(predecessor)) return `source ${index} of a phi is not from a predecessor of its own`;
      const problem = this.checkUse(phi.src(index), predecessor, Infinity);
      if (problem) return `source ${index} ${problem}`;
    }
    return edges.size === 0 ? undefined : `a phi has ${phi.srcCount} sources, but ${count} predecessors`;
  }

  private checkUse(value: Value, block: Block, position: number): string | undefined {
    if (this.present[value.id] !== value) return 'is not in the function';
    if (value.components === 0) return 'has no value';
    const dominates =
      value.block === block ? this.order[value.id] < position : this.dominators.dominates(value.block, block);
    return dominates ? undefined : 'does not dominate its use';
  }

  private checkBlockEnd(block: Block): string | undefined {
    const { next, list } = block;
    const linked = next
      ? next.prev === block && next.next.prev === next && next.next.list === list
      : list.last === block;
    if (!linked || block.mergedInto) return 'a block is linked wrongly';
    if (next?.kind !== 'if') return undefined;
    const problem =
      shapeText(next.condition) === '1x1' ? this.checkUse(next.condition, block, Infinity) : 'is not one boolean';
    return problem && `the condition of an if ${problem}`;
  }
}
