/**
 * Finds the expressions that must be computed exactly as written: those that can decide a `precise` or `invariant`
 * value, through other variables, calls, conditions or jumps, and those of a function whose result is `precise`. It
 * follows whole variables and functions, so it errs towards exactness.
 */
import { accessRoot, rewriter, type Expression, type GlslShader, type ShaderFunction } from '../ir/index.js';
import { Variable, type Statement } from '../ir/index.js';

/** Stands for whether a piece of code runs, and how often. */
type Guard = symbol;
const newGuard = (): Guard => Symbol('guard');

/** Memory that no variable names: shared memory once it is lowered, and what buffer references point to. */
const unnamedMemory = Symbol('unnamed memory');

/** An outermost expression, a variable, everything in a function, a guard, an argument, or the unnamed memory. */
type Node = Expression | Variable | ShaderFunction | symbol;

/** Where a statement stands. */
interface Position {
  readonly fn: ShaderFunction;
  /** What decides whether the statement is reached. */
  readonly guard: Node;
  /** The guards of the code that a `break` and a `continue` cut short. */
  readonly broken?: Guard;
  readonly continued?: Guard;
}

class Dependencies {
  private readonly edges = new Map<Node, Node[]>();
  private readonly entries = new Map<ShaderFunction, Guard>();
  private readonly preciseWrites: Expression[] = [];
  /** For each argument, the outermost expression that computes it. */
  private readonly arguments = new Map<Node, Expression>();

  constructor(functions: readonly ShaderFunction[]) {
    for (const fn of functions) this.addBody(fn.body, { fn, guard: this.entryOf(fn) });
  }

  /** Everything that the precise and invariant values depend on. */
  reached(): Set<Node> {
    const reached = new Set([...[...this.edges.keys()].filter(isExact), ...this.preciseWrites]);
    for (const node of reached) for (const source of this.edges.get(node) ?? []) reached.add(source);
    for (const [argument, root] of this.arguments) if (reached.has(argument)) reached.add(root);
    return reached;
  }

  private add(dependent: Node, source: Node): void {
    const sources = this.edges.get(dependent);
    if (sources) sources.push(source);
    else this.edges.set(dependent, [source]);
  }

  /** The guard of a function's whole body. It depends on the function's calls, and on what guards its returns. */
  private entryOf(fn: ShaderFunction): Guard {
    let entry = this.entries.get(fn);
    if (!entry) this.entries.set(fn, (entry = newGuard()));
    return entry;
  }

  private addBody(body: readonly Statement[], at: Position): void {
    for (const statement of body) this.addStatement(statement, at);
  }

  private addStatement(statement: Statement, at: Position): void {
    switch (statement.kind) {
      case 'evaluate':
        this.addRoot(statement.expression, at);
        break;
      case 'declare':
        if (statement.initializer) this.add(statement.variable, this.addRoot(statement.initializer, at));
        break;
      case 'if': {
        let inside = at;
        for (const { condition, body } of statement.branches) {
          inside = { ...at, guard: this.addRoot(condition, inside) };
          this.addBody(body, inside);
        }
        this.addBody(statement.otherwise, inside);
        break;
      }
      case 'loop': {
        const guard = newGuard();
        const inside = { fn: at.fn, guard, broken: guard, continued: guard };
        this.add(guard, at.guard);
        if (statement.condition) this.add(guard, this.addRoot(statement.condition, inside));
        if (statement.step) this.addRoot(statement.step, inside);
        this.addBody(statement.body, inside);
        break;
      }
      case 'switch': {
        const guard = newGuard();
        this.add(guard, this.addRoot(statement.selector, at));
        for (const { body } of statement.cases) this.addBody(body, { ...at, guard, broken: guard });
        break;
      }
      default: {
        const { kind } = statement;
        if (kind === 'return' && statement.value) this.addRoot(statement.value, at);
        const cutShort = kind === 'break' ? at.broken : kind === 'continue' ? at.continued : undefined;
        this.add(cutShort ?? this.entryOf(at.fn), at.guard);
      }
    }
  }

  private addRoot(root: Expression, { fn, guard }: Position): Expression {
    this.add(fn, root);
    this.add(root, guard);
    const writes = (target: Expression) => {
      const written = storageOf(accessRoot(target));
      if (written) this.add(written, root);
      if (isPreciseMember(target)) this.preciseWrites.push(root);
    };
    // After `&&`, `||` or `?:`, whether a call is made depends on the expression's own operands too.
    const calls = newGuard();
    this.add(calls, guard);
    const made: Expression[] = [];
    rewriter((node) => {
      if (isChoice(node)) this.add(calls, root);
      const storage = storageOf(node);
      if (storage) this.add(root, storage);
      if (node.kind === 'intrinsic' && node.operation !== 'load') writes(node);
      if (node.kind === 'assign' || node.kind === 'increment') writes(node.target);
      if (node.kind === 'builtin-call') {
        node.signature.parameters.forEach(({ direction, demand }, i) => {
          if (direction === 'out' || demand === 'memory' || demand === 'reference') writes(node.operands[i]);
        });
      }
      if (calleesOf(node).length > 0) made.push(node);
      for (const callee of calleesOf(node)) {
        this.add(root, callee);
        this.add(this.entryOf(callee), calls);
        callee.parameters.forEach((parameter, i) => {
          if (parameter.direction !== 'in' && 'operands' in node) writes(node.operands[i]);
        });
      }
      return undefined;
    })(root);
    for (const call of made) {
      // The whole expression depends on the callee, so a parameter that depended on it would make all of that exact.
      const given = (i: number): Node =>
        made.length === 1 && call.kind === 'call' ? this.addArgument(call.operands[i], root, calls) : root;
      for (const { parameters } of calleesOf(call))
        for (const [i, parameter] of parameters.entries())
          if (parameter.direction !== 'out') this.add(parameter, given(i));
    }
    return root;
  }

  /** For an argument that has no call in it. */
  private addArgument(operand: Expression, root: Expression, guard: Guard): Node {
    const argument = Symbol('argument');
    this.arguments.set(argument, root);
    this.add(argument, guard);
    rewriter((node) => {
      const storage = storageOf(node);
      if (storage) this.add(argument, storage);
      return undefined;
    })(operand);
    return argument;
  }
}

function storageOf(node: Expression): Node | undefined {
  if (node.kind === 'variable') return node.variable;
  if (node.kind === 'intrinsic') return node.block ?? unnamedMemory;
  return node.kind === 'dereference' ? unnamedMemory : undefined;
}

function calleesOf(node: Expression): readonly ShaderFunction[] {
  if (node.kind === 'call') return [node.callee];
  return node.kind === 'subroutine-call' ? node.candidates : [];
}

function isChoice(node: Expression): boolean {
  if (node.kind === 'binary') return node.operator === '&&' || node.operator === '||';
  return node.kind === 'conditional' || node.kind === 'subroutine-call';
}

function isPreciseMember(target: Expression): boolean {
  for (
    let node = target;
    node.kind === 'index' || node.kind === 'member' || node.kind === 'swizzle';
    node = node.base
  ) {
    if (node.kind === 'member' && node.base.type.kind === 'struct' && node.base.type.fields[node.field].precise) {
      return true;
    }
  }
  return false;
}

function isExact(node: Node): boolean {
  if (node instanceof Variable && node.invariant && node.storage === 'out') return true;
  return typeof node === 'object' && 'precise' in node && node.precise;
}

const none: ReadonlySet<Node> = new Set();

export function exactExpressions({ variables, functions, usesPrecise }: GlslShader): ReadonlySet<Node> {
  return usesPrecise || variables.some(isExact) ? new Dependencies(functions).reached() : none;
}
