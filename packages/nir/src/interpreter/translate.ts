/** Turns a function into segments of steps, once. A callee is translated for each call, with its parameters bound. */
import { controlFlowGraph } from '../analysis/graph.js';
import { phiSourceFrom, type Block, type CfList, type If, type Loop, type NirFunction } from '../ir/control-flow.js';
import type { AluInstr, CallInstr, DerefInstr, Instr, IntrinsicInstr, TexInstr, Value } from '../ir/instr.js';
import { is } from '../ir/narrow.js';
import { ownBitSize } from '../ir/query.js';
import { swizzleChannel } from '../ir/swizzle.js';
import type { Variable } from '../ir/variable.js';
import { alu, isVec } from '../ops/alu.js';
import { intrinsics } from '../ops/intrinsics.js';
import { acrossLanesStep, takesDerivatives } from './across-lanes.js';
import { arithmeticStep } from './arithmetic.js';
import type { Column } from './column.js';
import { Code, edgeStep, Segment } from './control-flow.js';
import { cooperativeSteps, needsWholeWorkgroup } from './cooperative/index.js';
import type { Operation, Resource, Step } from './host.js';
import { intrinsicStep } from './intrinsics.js';
import { InterpreterError, UnimplementedError, type Machine } from './machine.js';
import { leavesOf, storeStep, type Region } from './memory.js';
import type { Place, Places } from './places.js';
import { Scheduler } from './scheduler.js';

export interface Environment {
  readonly machine: Machine;
  readonly places: Places;
  readonly shared: Region;
  readonly scratch: Region;
}

export function translate(
  environment: Environment,
  fn: NirFunction,
  callers: readonly NirFunction[] = [],
): readonly Segment[] {
  const code = new Code();
  new Translator(environment, code, fn, new Map(), callers).function();
  return code.segments;
}

/** Where each kind of jump leads. */
type Targets = Readonly<Record<'break' | 'continue' | 'return', Segment>>;

class Translator {
  private readonly machine: Machine;
  private readonly values = new Map<Value, readonly Column[]>();
  private readonly derefs = new Map<Value, Place>();

  constructor(
    private readonly environment: Environment,
    private readonly code: Code,
    private readonly fn: NirFunction,
    private readonly bound: ReadonlyMap<Variable, Place>,
    private readonly callers: readonly NirFunction[],
  ) {
    this.machine = environment.machine;
  }

  function(): void {
    const { code, fn } = this;
    for (const step of fn.locals.flatMap((local) => this.initialize(local))) code.steps.push(step);
    const end = new Segment();
    this.list(fn.body, { break: end, continue: end, return: end });
    code.begin(end);
  }

  private initialize(local: Variable): Step[] {
    if (!local.initializer) return [];
    const place = this.environment.places.ofVariable(local);
    const leaves = leavesOf(place.type);
    return local.initializer.map((bits, i) => {
      const value = this.machine.columns(1, leaves[i].bitSize)[0].fill(bits);
      return storeStep(this.machine, place, [leaves[i]], [value], 1);
    });
  }

  private list(list: CfList, targets: Targets): void {
    const { code } = this;
    for (let block: Block | undefined = list.first; block; block = block.next?.next) {
      for (let instr = block.first; instr; instr = instr.next) this.instr(instr, code.steps);
      const { next: node, jump } = block;
      if (node?.kind !== 'if') this.edge(block, code.steps);
      if (jump) code.jump(targets[jump.op]);
      else if (node?.kind === 'loop') this.loop(node, targets);
      else if (node) this.branch(node, targets);
    }
  }

  private branch({ condition, thenList, elseList }: If, targets: Targets): void {
    const { code } = this;
    const [otherwise, end] = [new Segment(), new Segment()];
    code.branch(this.value(condition)[0], otherwise);
    this.list(thenList, targets);
    code.jump(end);
    code.begin(otherwise);
    this.list(elseList, targets);
    code.begin(end);
  }

  /** Lanes that continue wait at the latch, so that all start the next iteration together. */
  private loop({ body }: Loop, targets: Targets): void {
    const { code } = this;
    const [header, latch, end] = [new Segment(), new Segment(), new Segment()];
    code.begin(header);
    this.list(body, { ...targets, break: end, continue: latch });
    code.begin(latch);
    code.jump(header);
    code.begin(end);
  }

  private edge(from: Block, steps: Step[]): void {
    const phis = controlFlowGraph(this.fn).successors[from.index].flatMap((successor) => successor.phis());
    if (phis.length === 0) return;
    const targets = phis.flatMap((phi) => this.value(phi));
    const sources = phis.flatMap((phi) => this.value(phiSourceFrom(phi, from) ?? phi));
    steps.push(edgeStep(this.machine, targets, sources));
  }

  private value(value: Value): readonly Column[] {
    const columns = this.values.get(value) ?? this.machine.columns(value.components, value.bitSize);
    this.values.set(value, columns);
    return columns;
  }

  private place(value: Value): Place {
    const place = this.derefs.get(value);
    if (!place) throw new InterpreterError(`expected a deref, not a ${value.kind} instruction`);
    return place;
  }

  private instr(instr: Instr, steps: Step[]): void {
    if (instr.kind === 'alu') this.arithmetic(instr, steps);
    else if (instr.kind === 'const') this.value(instr).forEach((column, i) => column.fill(instr.data[i]));
    else if (instr.kind === 'deref') this.derefs.set(instr, this.deref(instr, steps));
    else if (instr.kind === 'call') this.call(instr);
    else if (instr.kind === 'intrinsic' && cooperativeSteps.has(instr.op)) this.cooperative(instr);
    else if (instr.kind === 'tex' || (instr.kind === 'intrinsic' && instr.op !== intrinsics.resource_index)) {
      steps.push(this.operation(instr));
      this.machine.takesDerivatives ||= takesDerivatives(instr);
      if (is(instr, intrinsics.barrier) && /workgroup|device/.test(instr.data.execution)) this.code.barrier();
    }
  }

  private arithmetic(instr: AluInstr, steps: Step[]): void {
    const { op } = instr;
    const operandsOf = (channel: number) =>
      op.sources.flatMap(({ components }, i) => {
        const read = components === 0 ? [channel] : Array.from({ length: components }, (_, position) => position);
        return read.map((position) => this.value(instr.src(i))[swizzleChannel(instr.swizzle(i), position)]);
      });
    if (op === alu.mov || isVec(op)) {
      const copied = (_: unknown, channel: number) => operandsOf(channel)[op === alu.mov ? 0 : channel];
      this.values.set(instr, Array.from({ length: instr.components }, copied));
      return;
    }
    this.value(instr).forEach((out, channel) => {
      steps.push(
        arithmeticStep(
          this.machine,
          op,
          ownBitSize(instr),
          channel,
          operandsOf(channel),
          out,
          instr.block.fn.shader.info,
        ),
      );
    });
  }

  private deref(instr: DerefInstr, steps: Step[]): Place {
    const { places } = this.environment;
    const { variable, type, field } = instr.data;
    if (instr.op === 'var' && variable) return this.bound.get(variable) ?? places.ofVariable(variable);
    if (instr.op === 'cast') return places.atAddress(this.value(instr.src(0))[0], type);
    const parent = this.place(instr.src(0));
    return instr.op === 'struct'
      ? places.field(parent, field)
      : places.element(parent, this.value(instr.src(1))[0], steps);
  }

  private call(instr: CallInstr): void {
    const callee = instr.data;
    const bound = new Map(callee.params.map((param, i) => [param, this.place(instr.src(i))]));
    new Translator(this.environment, this.code, callee, bound, this.callersOf(callee)).function();
  }

  private cooperative(instr: IntrinsicInstr): void {
    const { environment, machine, code } = this;
    const runner = (fn: NirFunction): Step => {
      const scheduler = new Scheduler(machine, translate(environment, fn, this.callersOf(fn)), undefined);
      return (lanes) => scheduler.run(lanes);
    };
    const site = { ...environment, runner, value: this.value.bind(this), place: this.place.bind(this) };
    if (needsWholeWorkgroup(instr)) code.barrier();
    const step = cooperativeSteps.get(instr.op)?.(site, instr);
    if (step) code.steps.push(step);
  }

  private callersOf(callee: NirFunction): NirFunction[] {
    const callers = [...this.callers, this.fn];
    if (callers.includes(callee)) throw new InterpreterError(`'${callee.name}' is recursive`);
    return callers;
  }

  private resource(value: Value): Resource {
    if (!is(value, intrinsics.resource_index)) return this.place(value).resource;
    return { set: value.data.set, binding: value.data.binding, index: this.value(value.src(0))[0] };
  }

  private operation(instr: IntrinsicInstr | TexInstr): Step {
    const names: readonly string[] =
      instr.kind === 'tex' ? instr.data.sources : instr.op.sources.slice(0, instr.srcCount);
    const named = (name: string) => instr.src(names.indexOf(name));
    // The last name may stand for any number of sources.
    const valuesOf = (name: string) =>
      name === names.at(-1) ? instr.sources().slice(names.length - 1) : [named(name)];
    const result = this.value(instr);
    const operation: Operation = {
      instr,
      result,
      source: (name) => (names.includes(name) ? valuesOf(name).flatMap((value) => this.value(value)) : []),
      resource: (name) => this.resource(named(name)),
      place: (name) => this.place(named(name)),
    };
    const hosted = this.machine.host.implement?.(operation);
    if (hosted) {
      return (lanes) => {
        for (const column of result) column.vary();
        hosted(lanes);
      };
    }
    if (instr.kind === 'tex') throw new UnimplementedError(`the interpreter's host does not implement '${instr.op}'`);
    const site = { ...this.environment, ...operation };
    const step = intrinsicStep(site, instr) ?? acrossLanesStep(this.machine, operation);
    if (!step) throw new UnimplementedError(`the interpreter's host does not implement '${instr.op.name}'`);
    return step;
  }
}
