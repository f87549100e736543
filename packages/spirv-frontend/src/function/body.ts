/** Builds a function's body from its structured tree. Phis go through variables, which `lower-vars-to-ssa` removes. */
import { isNumeric, numericType, type SourceLocation } from '@tepui/core';
import { FloatControls, intrinsics, type CfList, type Value, type Variable } from '@tepui/nir';
import { cooperative, loopCounts, relaxation } from '@tepui/nir/unstable';
import { enumValue, type Instruction } from '@tepui/spirv';
import { countedLoopControls } from '@tepui/spirv/unstable';
import { structure } from '../control-flow/structure.js';
import type { CaseCondition, Condition, Node, Scope } from '../control-flow/tree.js';
import { onCooperativeMatrices } from '../instructions/cooperative.js';
import { handlers } from '../instructions/index.js';
import { elementwise } from '../instructions/opcodes.js';
import { vendorHandler } from '../instructions/vendors.js';
import { verbatimInstruction } from '../instructions/verbatim.js';
import { accessOf } from '../module/annotations.js';
import type { FunctionDeclaration } from '../module/declarations.js';
import { fastMathControls } from '../module/float-controls.js';
import { throughVariablePointers } from '../variable-pointers/dispatch.js';
import { Blocks, type Block } from './blocks.js';
import type { Datum, Pointer } from './data.js';
import type { Frame } from './frame.js';
import { load, store, temporary } from './pointers.js';

/** `result` is where a returned value goes. */
export function buildBody(f: Frame, declaration: FunctionDeclaration, result: Pointer | undefined): void {
  const blocks = new Blocks(f.module, declaration);
  new BodyBuilder(f, blocks, result).list(f.b.fn.body, structure(blocks));
}

class BodyBuilder {
  private readonly phis = new Map<number, Pointer>();
  private readonly flags = new Map<Scope, Variable>();
  private readonly caseTests = new Map<Condition, Value>();
  /** From the `OpLine` in force. */
  private line: SourceLocation | undefined = undefined;

  constructor(
    private readonly f: Frame,
    private readonly blocks: Blocks,
    private readonly result: Pointer | undefined,
  ) {}

  list(list: CfList, nodes: readonly Node[]): void {
    this.f.openLists.add(list);
    for (const node of nodes) if (!this.f.b.hasJumped) this.node(node);
    this.f.openLists.delete(list);
  }

  private node(node: Node): void {
    const { b } = this.f;
    switch (node.kind) {
      case 'block':
        this.block(this.blocks.exitsOf(node.id));
        return;
      case 'if': {
        const branch = b.beginIf(this.condition(node.condition));
        if (node.condition.kind !== 'running') {
          const control = this.mergeOperand(node.condition.block, 'SelectionMerge', 1);
          if (control & enumValue('SelectionControl', 'Flatten')) branch.flatten = 'always';
          if (control & enumValue('SelectionControl', 'DontFlatten')) branch.flatten = 'never';
        }
        this.list(branch.thenList, node.then);
        b.beginElse(branch);
        this.list(branch.elseList, node.otherwise);
        b.end(branch);
        return;
      }
      case 'loop': {
        const loop = b.beginLoop();
        const control = this.mergeOperand(node.header, 'LoopMerge', 2);
        if (control & enumValue('LoopControl', 'Unroll')) loop.unroll = 'always';
        if (control & enumValue('LoopControl', 'DontUnroll')) loop.unroll = 'never';
        let next = 3;
        countedLoopControls.forEach(([name], i) => {
          if (!(control & enumValue('LoopControl', name))) return;
          const count = name === 'DependencyInfinite' ? 1 : this.mergeOperand(node.header, 'LoopMerge', next++);
          loop.counts = { ...loop.counts, [loopCounts[i]]: count };
        });
        this.list(loop.body, node.body);
        b.end(loop);
        return;
      }
      case 'break':
        b.jump('break');
        return;
      case 'set-running':
        b.storeVar(this.flag(node.scope), b.bool(node.value));
        return;
      case 'exit':
        throw new Error('an exit outlived its scope');
    }
  }

  private mergeOperand(block: number, merge: Instruction['op'], index: number): number {
    return this.blocks.exitsOf(block).instructions.findLast(({ op }) => op === merge)?.operands[index] ?? 0;
  }

  private flag(scope: Scope): Variable {
    const flag = this.flags.get(scope) ?? this.f.b.local('running', numericType('bool'));
    this.flags.set(scope, flag);
    return flag;
  }

  private condition(condition: Condition): Value {
    const { f } = this;
    if (condition.kind === 'running') return f.b.loadVar(this.flag(condition.scope));
    const block = this.blocks.exitsOf(condition.block);
    f.source.current = block.instructions.at(-1);
    if (condition.kind === 'branch') return f.value(0, 'bool', 1);
    // A long run of cases that fall through is tested from its start, so that each test builds on the one before.
    const untested: CaseCondition[] = [];
    for (let link: CaseCondition | undefined = condition; link && !this.caseTests.has(link); link = link.or) {
      untested.push(link);
    }
    for (const test of untested.reverse()) {
      const own = this.choosesCase(block, test.target);
      const earlier = test.or && this.caseTests.get(test.or);
      this.caseTests.set(test, earlier ? f.b.ior(f.available(earlier), own) : own);
    }
    return f.available(this.caseTests.get(condition) ?? f.b.bool(false));
  }

  private choosesCase({ cases, targets }: Block, target: number): Value {
    const { b } = this.f;
    const selector = this.f.value(0, 'integer', 1);
    const isAnyOf = (literals: readonly bigint[]): Value => {
      const tests = literals.map((literal) => b.ieq(selector, b.int(literal, selector.bitSize)));
      return tests.length > 0 ? tests.reduce((any, test) => b.ior(any, test)) : b.bool(false);
    };
    if (target !== targets[0]) return isAnyOf(cases.get(target) ?? []);
    return b.inot(isAnyOf([...cases].flatMap(([other, literals]) => (other === target ? [] : literals))));
  }

  private block({ label, instructions }: Block): void {
    const { f } = this;
    for (const instruction of instructions) {
      f.source.current = instruction;
      f.b.location = this.line ?? f.source.location();
      f.b.controls = instruction.type ? this.floatControls(instruction) : 0;
      const overload =
        instruction.type && cooperative.isMatrix(f.resultType.plain)
          ? onCooperativeMatrices[instruction.op]
          : undefined;
      const datum = overload ? overload(f, instruction.op) : this.instruction(instruction);
      if (datum) f.define(instruction.id, f.resultType, this.withAccess(datum, instruction.id));
      f.translation.checkGrowth(f.b.fn);
    }
    this.line = undefined;
    if (f.b.hasJumped) return;
    // Storing for every successor is harmless: only a phi reads its variable, and each way there stores it again.
    for (const [phi, id] of this.blocks.phiInputs.get(label.id) ?? []) {
      f.source.current = phi;
      store(f, this.phiVariable(phi), f.byId(id).datum);
    }
  }

  private instruction(instruction: Instruction): Datum | undefined {
    const { f } = this;
    const { op, operands } = instruction;
    switch (op) {
      case 'Phi':
        return load(f, this.phiVariable(instruction));
      case 'Line': {
        const file = f.module.strings.get(operands[0]) ?? f.source.file;
        this.line = { file, line: operands[1], column: operands[2] };
        return undefined;
      }
      case 'NoLine':
        this.line = undefined;
        return undefined;
      case 'Return':
      case 'ReturnValue':
        f.source.check((op === 'Return') === !this.result, "this does not match the function's result type");
        if (this.result) store(f, this.result, f.operand(0).datum);
        // Nothing follows a return in the outermost list.
        if (f.b.block.list !== f.b.fn.body) f.b.jump('return');
        return undefined;
      case 'Kill':
      case 'TerminateInvocation':
        f.translation.requireStage('fragment');
        f.b.intrinsic(intrinsics.terminate);
        return undefined;
      case 'Nop':
      case 'SelectionMerge':
      case 'LoopMerge':
      case 'Branch':
      case 'BranchConditional':
      case 'Switch':
      case 'Unreachable':
        return undefined;
      default: {
        const handler = (f.module.verbatim && vendorHandler(f, op)) ?? handlers[op] ?? verbatimInstruction;
        return f.translation.homes ? throughVariablePointers(f, op, handler) : handler(f, op);
      }
    }
  }

  private phiVariable({ id, type }: Instruction): Pointer {
    const variable = this.phis.get(id) ?? temporary(this.f, 'phi', this.f.module.type(type));
    this.phis.set(id, variable);
    return variable;
  }

  private floatControls({ id, type, op, operands }: Instruction): number {
    const { module, translation } = this.f;
    const decorations = module.annotations.of(id);
    let controls = 0;
    if (translation.floatControls.size > 0) {
      // A comparison or a conversion heeds the size of its operand too.
      const first = operands[op === 'ExtInst' ? 2 : 0];
      const operand = this.f.defined(first) ?? module.constants.find(first);
      for (const plain of [module.type(type).plain, operand?.type.plain]) {
        const isFloat = plain && isNumeric(plain) && plain.class === 'float';
        if (isFloat) controls |= translation.floatControls.get(plain.bitSize) ?? 0;
      }
    }
    const fastMath = decorations.get('FPFastMathMode');
    if (fastMath !== undefined) controls = (controls & FloatControls.preserveDenormals) | fastMathControls(fastMath);
    if (decorations.has('NoContraction')) controls |= FloatControls.exact;
    if (decorations.has('RelaxedPrecision')) {
      // Only an instruction that is one opcode, since the parts of another may need all their bits.
      const { plain } = this.f.resultType;
      const isInteger = isNumeric(plain) && plain.bitSize === 32 && elementwise[op]?.operands === 'integer';
      controls |= isInteger ? relaxation(plain.class) : FloatControls.mediump;
    }
    return controls;
  }

  private withAccess(datum: Datum, id: number): Datum {
    if (datum.kind !== 'pointer' && datum.kind !== 'handle') return datum;
    const access = accessOf(this.f.module.annotations.of(id));
    const marked = (pointer: Pointer): Pointer => (access ? { ...pointer, access: pointer.access | access } : pointer);
    if (datum.kind === 'pointer') return marked(datum);
    return access ? { ...datum, image: marked(datum.image), sampler: marked(datum.sampler) } : datum;
  }
}
