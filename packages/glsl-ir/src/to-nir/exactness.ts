/**
 * Finds the expressions that must be computed exactly as written: those that can reach a `precise` or `invariant`
 * variable, through other variables, calls or conditions, and those of a function whose result is `precise`. It follows
 * whole variables and functions, so it errs towards exactness.
 */
import { accessRoot, rewriter, type Expression, type GlslShader, type ShaderFunction } from '../ir/index.js';
import { Variable, type Statement } from '../ir/index.js';

/** An outermost expression, a variable, or everything in a function. */
type Node = Expression | Variable | ShaderFunction;

class Dependencies {
  private readonly edges = new Map<Node, Node[]>();

  add(dependent: Node, source: Node): void {
    const sources = this.edges.get(dependent);
    if (sources) sources.push(source);
    else this.edges.set(dependent, [source]);
  }

  /** `guard` is the condition that decides whether `body` runs. */
  addBody(fn: ShaderFunction, body: readonly Statement[], guard: Expression | undefined): void {
    for (const statement of body) {
      if (statement.kind === 'evaluate') this.addRoot(fn, statement.expression, guard);
      else if (statement.kind === 'return' && statement.value) this.addRoot(fn, statement.value, guard);
      else if (statement.kind === 'declare' && statement.initializer) {
        this.add(statement.variable, this.addRoot(fn, statement.initializer, guard));
      } else if (statement.kind === 'if') {
        let previous = guard;
        for (const branch of statement.branches) {
          previous = this.addRoot(fn, branch.condition, previous);
          this.addBody(fn, branch.body, previous);
        }
        this.addBody(fn, statement.otherwise, previous);
      } else if (statement.kind === 'loop') {
        const condition = statement.condition ? this.addRoot(fn, statement.condition, guard) : guard;
        if (statement.step) this.addRoot(fn, statement.step, condition);
        this.addBody(fn, statement.body, condition);
      } else if (statement.kind === 'switch') {
        this.addRoot(fn, statement.selector, guard);
        for (const each of statement.cases) this.addBody(fn, each.body, statement.selector);
      }
    }
  }

  /** Everything that the precise and invariant variables depend on. */
  reached(): Set<Node> {
    const reached = new Set([...this.edges.keys()].filter(isExact));
    for (const node of reached) for (const source of this.edges.get(node) ?? []) reached.add(source);
    return reached;
  }

  private addRoot(fn: ShaderFunction, root: Expression, guard: Expression | undefined): Expression {
    this.add(fn, root);
    if (guard) this.add(root, guard);
    const writes = (target: Expression) => {
      const written = accessRoot(target);
      if (written.kind === 'variable') this.add(written.variable, root);
    };
    rewriter((node) => {
      if (node.kind === 'variable') this.add(root, node.variable);
      if (node.kind === 'assign' || node.kind === 'increment') writes(node.target);
      if (node.kind === 'builtin-call') {
        node.signature.parameters.forEach(({ direction }, i) => direction === 'out' && writes(node.operands[i]));
      }
      for (const callee of calleesOf(node)) {
        this.add(root, callee);
        callee.parameters.forEach((parameter, i) => {
          if (parameter.direction !== 'out') this.add(parameter, root);
          if (parameter.direction !== 'in' && 'operands' in node) writes(node.operands[i]);
        });
      }
      return undefined;
    })(root);
    return root;
  }
}

function calleesOf(node: Expression): readonly ShaderFunction[] {
  if (node.kind === 'call') return [node.callee];
  return node.kind === 'subroutine-call' ? node.candidates : [];
}

function isExact(node: Node): boolean {
  if (node instanceof Variable && node.invariant && node.storage === 'out') return true;
  return 'precise' in node && node.precise;
}

function declaresExact(body: readonly Statement[]): boolean {
  return body.some((statement) => {
    if (statement.kind === 'declare') return statement.variable.precise;
    if (statement.kind === 'loop') return declaresExact(statement.body);
    if (statement.kind === 'switch') return statement.cases.some((each) => declaresExact(each.body));
    if (statement.kind !== 'if') return false;
    return declaresExact(statement.otherwise) || statement.branches.some((branch) => declaresExact(branch.body));
  });
}

export function exactExpressions({ variables, functions }: GlslShader): ReadonlySet<Node> {
  const needed =
    variables.some(isExact) ||
    functions.some((fn) => fn.precise || fn.parameters.some(isExact) || declaresExact(fn.body));
  if (!needed) return new Set();
  const dependencies = new Dependencies();
  for (const fn of functions) dependencies.addBody(fn, fn.body, undefined);
  return dependencies.reached();
}
