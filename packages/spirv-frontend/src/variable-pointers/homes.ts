/**
 * Where each variable pointer may point.
 *
 * NIR has no pointers to buffers or shared memory, only derefs that start at a variable. So a pointer becomes a number
 * that names its *home*, such as `lights[*].colour[*]`, with the indices that the stars stand for. An access branches
 * over the homes that its pointer can have, and each branch uses a plain deref. Every pass and target then sees which
 * variable is reached, with its qualifiers, and needs no rule of its own for aliasing.
 *
 * The search follows pointers through instructions, calls and results, with no regard to order. All the pointers that
 * are kept in variables or composites form one pool, from which a load may take any of its type.
 */
import { memberType, type Type } from '@tepui/core';
import type { Variable } from '@tepui/nir';
import type { Instruction } from '@tepui/spirv';
import type { Declarations } from '../module/declarations.js';
import type { Globals } from '../module/globals.js';
import { isVariablePointer, memberOf, type SpirvType } from '../module/types.js';

export interface Home {
  /** Never 0, which is the null pointer's. */
  readonly tag: number;
  readonly variable: Variable;
  /** The steps from the variable: a field's number, or the type that an index goes into, with its layout. */
  readonly path: readonly (number | Type)[];
  /** Of what is there, as the module declares it and as the variable lays it out. */
  readonly type: SpirvType;
  readonly layout: Type;
  readonly members: Map<number, Home>;
}

/** A way for pointers to reach another id. `map` gives what one becomes on the way, if it can pass. */
interface Flow {
  readonly to: number;
  readonly map: (home: Home) => Home | undefined;
}

const mostHomes = 1024;
/** No instruction has this id. */
const pool = 0;
const unchanged = (home: Home): Home => home;

export class Homes {
  private readonly roots = new Map<Variable, Home>();
  private readonly found = new Map<number, Set<Home>>();
  private readonly flows = new Map<number, Flow[]>();
  private readonly pending: [id: number, home: Home][] = [];
  private tags = 0;

  constructor(
    private readonly module: Declarations,
    private readonly globals: Globals,
    entry: number,
  ) {
    for (const variable of module.variables.values()) this.follow(variable, entry);
    // Calls add to the set while it is walked.
    const reached = new Set([entry]);
    for (const fn of reached) {
      for (const instruction of module.functions.get(fn)?.body ?? []) {
        if (instruction.op === 'FunctionCall') reached.add(instruction.operands[0]);
        this.follow(instruction, fn);
      }
    }
    for (let next = this.pending.pop(); next; next = this.pending.pop()) {
      for (const { to, map } of this.flows.get(next[0]) ?? []) this.add(to, map(next[1]));
    }
  }

  /** In the order of their tags. */
  of(id: number, pointer: SpirvType): Home[] {
    return [...(this.found.get(id) ?? [])].filter((home) => fits(home, pointer)).sort((a, b) => a.tag - b.tag);
  }

  /** The home that `steps` lead to from a variable. Of an index into an array, only the place counts. */
  at(variable: Variable, steps: readonly unknown[]): Home | undefined {
    return steps.reduce<Home | undefined>((home, step) => home && this.member(home, step), this.roots.get(variable));
  }

  /** A number that variables have in common if they are one piece of memory. */
  memoryOf({ variable }: Home): number {
    const overlaps = (other: Variable) =>
      variable.mode === 'shared'
        ? other.sharedBlock && variable.sharedBlock
        : other.mode === 'ssbo' && other.set === variable.set && other.binding === variable.binding;
    return [...this.roots.values()].find((root) => root.variable === variable || overlaps(root.variable))?.tag ?? 0;
  }

  private follow(instruction: Instruction, fn: number): void {
    const { module } = this;
    const { op, id, type, operands } = instruction;
    module.source.current = instruction;
    if (op === 'Store' || op === 'Variable') this.connect(operands[1], pool);
    else if (op === 'CompositeInsert') this.connect(operands[0], pool);
    else if (op === 'CompositeConstruct') for (const operand of operands) this.connect(operand, pool);
    else if (op === 'ReturnValue') this.connect(operands[0], fn);
    else if (op === 'PtrEqual' || op === 'PtrNotEqual' || op === 'PtrDiff')
      for (const operand of operands) this.seed(operand);
    else if (op === 'FunctionCall') {
      for (const [i, parameter] of this.parametersOf(operands[0]).entries()) this.connect(operands[i + 1], parameter);
      this.connect(operands[0], id);
    } else if (type && isVariablePointer(module.type(type))) this.followResult(instruction);
  }

  private followResult({ op, id, type, operands }: Instruction): void {
    if (op === 'Load' || op === 'CompositeExtract') {
      const pointer = this.module.type(type);
      this.connect(pool, id, (home) => (fits(home, pointer) ? home : undefined));
    } else if (op === 'Phi' || op === 'Select' || op === 'CopyObject') {
      // The labels and the condition among these have no homes.
      for (const operand of operands) this.connect(operand, id);
    } else if (op.endsWith('AccessChain')) {
      const indices = operands.slice(op.endsWith('PtrAccessChain') ? 2 : 1);
      const step = (home: Home | undefined, index: number) =>
        home && this.member(home, home.layout.kind === 'struct' ? this.module.constants.number(index) : 0);
      this.connect(operands[0], id, (base) => indices.reduce(step, base));
    }
  }

  private parametersOf(fn: number): number[] {
    const body = this.module.functions.get(fn)?.body ?? [];
    const head = body.slice(
      0,
      body.findIndex(({ op }) => op === 'Label'),
    );
    return head.filter(({ op }) => op === 'FunctionParameter').map(({ id }) => id);
  }

  private connect(from: number, to: number, map: Flow['map'] = unchanged): void {
    this.seed(from);
    if (!this.flows.get(from)?.push({ to, map })) this.flows.set(from, [{ to, map }]);
  }

  /** A variable points to itself. */
  private seed(id: number): void {
    const declaration = this.module.variables.get(id);
    if (!declaration || this.found.has(id) || !isVariablePointer(this.module.type(declaration.type))) return;
    const global = this.globals.find(id);
    if (!global || !('mode' in global.storage)) return;
    const root = this.create(global.storage, [], global.type, global.storage.type);
    this.roots.set(global.storage, root);
    this.add(id, root);
  }

  private add(id: number, home: Home | undefined): void {
    const homes = this.found.get(id) ?? new Set();
    if (!home || homes.has(home)) return;
    this.found.set(id, homes.add(home));
    this.module.source.limit(homes.size, mostHomes, 'the number of places that a pointer may point to');
    this.pending.push([id, home]);
  }

  private member({ variable, path, type, layout, members }: Home, step: unknown): Home | undefined {
    const index = layout.kind === 'struct' ? Number(step) : 0;
    if (!(index < type.members.length)) return undefined;
    const further = [...path, layout.kind === 'struct' ? index : layout];
    const member =
      members.get(index) ?? this.create(variable, further, memberOf(type, index), memberType(layout, index));
    members.set(index, member);
    return member;
  }

  private create(variable: Variable, path: Home['path'], type: SpirvType, layout: Type): Home {
    return { tag: ++this.tags, variable, path, type, layout, members: new Map() };
  }
}

function fits({ type, variable }: Home, { pointer }: SpirvType): boolean {
  return type.id === pointer?.target && (variable.mode === 'shared') === (pointer.storage === 'Workgroup');
}
