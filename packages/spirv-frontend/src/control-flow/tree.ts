/**
 * Structured control flow over SPIR-V blocks, and the removal of forward jumps from it.
 *
 * SPIR-V may jump to the end of a selection, to the next case or to a continue construct from any depth; NIR can only
 * leave a loop. Such an `exit` becomes nothing where it is the last thing that its scope does, an `else` where the code
 * after it can move there, and otherwise a flag that guards the rest of the scope. No loop is ever added.
 *
 *     if (c) { a; exit; } b;             becomes  if (c) { a; } else { b; }
 *     if (c) { if (d) exit; a; } b;      becomes  run = true; if (c) { if (d) run = false; else a; } if (run) b;
 */

/** A place that can be jumped forward to. Scopes nest, and a deeper one ends sooner. */
export interface Scope {
  readonly depth: number;
}

/** The switch that ends `block` chooses `target`, or else `or` holds. */
export interface CaseCondition {
  readonly kind: 'case';
  readonly block: number;
  readonly target: number;
  readonly or?: CaseCondition;
}

export type Condition =
  /** That of the conditional branch that ends `block`. */
  | { readonly kind: 'branch'; readonly block: number }
  | CaseCondition
  | { readonly kind: 'running'; readonly scope: Scope };

export interface IfNode {
  readonly kind: 'if';
  readonly condition: Condition;
  readonly then: readonly Node[];
  readonly otherwise: readonly Node[];
  /** The depth of the deepest scope that is exited from inside, or -1. */
  readonly deepestExit: number;
  readonly fallsThrough: boolean;
}

export type Node =
  | IfNode
  /** A block's instructions, with its terminator if that leaves the function. */
  | { readonly kind: 'block'; readonly id: number; readonly leaves: boolean }
  | { readonly kind: 'loop'; readonly header: number; readonly body: readonly Node[] }
  | { readonly kind: 'break' }
  | { readonly kind: 'exit'; readonly scope: Scope }
  | { readonly kind: 'set-running'; readonly scope: Scope; readonly value: boolean };

export function ifNode(condition: Condition, then: readonly Node[], otherwise: readonly Node[] = []): IfNode {
  const deepest = (nodes: readonly Node[]): number => nodes.reduce((max, node) => Math.max(max, deepestExit(node)), -1);
  return {
    kind: 'if',
    condition,
    then,
    otherwise,
    deepestExit: Math.max(deepest(then), deepest(otherwise)),
    fallsThrough: fallsThrough(then) || fallsThrough(otherwise),
  };
}

function deepestExit(node: Node): number {
  return node.kind === 'if' ? node.deepestExit : node.kind === 'exit' ? node.scope.depth : -1;
}

function fallsThrough(nodes: readonly Node[]): boolean {
  const last = nodes.at(-1);
  if (last?.kind === 'if') return last.fallsThrough;
  return last?.kind === 'block' ? !last.leaves : last?.kind !== 'break' && last?.kind !== 'exit';
}

/** How many times in a row code may move into an `else`, each time one level deeper, before a flag is used. */
const longestElseChain = 16;

/** `body` without its exits to `scope`. Those to deeper scopes must be gone already. */
export function closeScope(scope: Scope, body: readonly Node[]): readonly Node[] {
  const exits = (node: Node): boolean => deepestExit(node) === scope.depth;
  const stop: Node = { kind: 'set-running', scope, value: false };
  let flagsSet = 0;

  /** `atEnd` says that nothing of the scope runs after `nodes`. */
  function remove(nodes: readonly Node[], atEnd: boolean, moves: number): readonly Node[] {
    if (!nodes.some(exits)) return nodes;
    const last = nodes[nodes.length - 1];
    const end = atEnd && last.kind === 'exit' && exits(last) ? nodes.length - 1 : nodes.length;
    const segments: Node[][] = [[]];
    for (let i = 0; i < end; i++) {
      const node = nodes[i];
      const segment = segments[segments.length - 1];
      if (!exits(node)) {
        segment.push(node);
      } else if (node.kind !== 'if') {
        segment.push(stop);
        flagsSet++;
      } else if (i === end - 1) {
        segment.push(ifNode(node.condition, remove(node.then, atEnd, moves), remove(node.otherwise, atEnd, moves)));
      } else if (moves < longestElseChain && !(fallsThrough(node.then) && fallsThrough(node.otherwise))) {
        const withRest = (branch: readonly Node[]): readonly Node[] =>
          remove(fallsThrough(branch) ? [...branch, ...nodes.slice(i + 1, end)] : branch, atEnd, moves + 1);
        segment.push(ifNode(node.condition, withRest(node.then), withRest(node.otherwise)));
        break;
      } else {
        segment.push(ifNode(node.condition, remove(node.then, false, moves), remove(node.otherwise, false, moves)));
        segments.push([]);
      }
    }
    return [...segments[0], ...segments.slice(1).map((segment) => ifNode({ kind: 'running', scope }, segment))];
  }

  const closed = remove(body, true, 0);
  return flagsSet > 0 ? [{ kind: 'set-running', scope, value: true }, ...closed] : closed;
}
