/**
 * Turns the blocks of a function into a tree, following its merge instructions. Unreachable blocks are left out.
 *
 * The walk follows branches from the entry. At the header of a construct, the blocks that end it are registered as
 * destinations, and a branch to a destination stops the walk and becomes a jump. A loop's merge block gives a `break`.
 * Any other destination gives an `exit`, which `closeScope` turns into plain branches. With a loop whose header H has
 * the continue target C and the merge block M:
 *
 *     H: branch c ? B : M    B: branch C    C: branch H    becomes    loop { H; if (!c) break; B; C; } M
 *
 * A switch becomes a chain of `if`s, with one for each run of cases that fall through to each other.
 */
import type { Cause } from '@tepui/core';
import { closeScope, ifNode, type CaseCondition, type Condition, type Node, type Scope } from './tree.js';

/** What a block's last two instructions say. Blocks are named by their labels. */
export interface BlockExits {
  readonly merge?: number;
  /** Set on the header of a loop. */
  readonly continueTarget?: number;
  /** For a conditional branch, the true target and then the false one. Without any, the block leaves the function. */
  readonly targets: readonly number[];
  readonly isSwitch: boolean;
}

export interface Graph {
  readonly entry: number;
  /** Fails if `label` is no block of the function. */
  exitsOf(label: number): BlockExits;
  error(label: number, cause: Cause, message: string): Error;
}

/** A block that ends an open construct: a merge block, a continue target, a loop's header or a case. */
interface Destination {
  readonly jump: Node;
  readonly loopDepth: number;
  readonly onReach: () => void;
}

const deepestNesting = 255;

/** How many cases are tested in one chain of `else`s. Chains follow one another, so that nesting stays shallow. */
const casesInChain = 16;

export function structure(graph: Graph): readonly Node[] {
  return new Structurer(graph).walk(graph.entry);
}

class Structurer {
  private readonly destinations = new Map<number, Destination>();
  private readonly visited = new Set<number>();
  private scopeDepth = 0;
  private loopDepth = 0;
  private nesting = 0;

  constructor(private readonly graph: Graph) {}

  /** The code from `start` to the end of the construct that it is in. */
  walk(start: number, entering = false): Node[] {
    if (++this.nesting > deepestNesting) {
      throw this.graph.error(start, 'limit', `control flow is nested more than ${deepestNesting} deep`);
    }
    const nodes: Node[] = [];
    let label: number | undefined = start;
    if (entering) label = this.visit(start, nodes);
    while (label !== undefined && !this.destinations.has(label)) label = this.visit(label, nodes);
    if (label !== undefined) nodes.push(this.jumpTo(label));
    this.nesting--;
    return nodes;
  }

  private jumpTo(label: number): Node {
    const destination = this.destinations.get(label);
    if (destination?.loopDepth !== this.loopDepth) {
      throw this.graph.error(label, 'invalid', 'a branch to this block leaves a loop, but not through its merge block');
    }
    destination.onReach();
    return destination.jump;
  }

  /** Appends a block, or the construct that it heads, and returns the block that follows. */
  private visit(label: number, nodes: Node[]): number | undefined {
    const exits = this.graph.exitsOf(label);
    if (this.visited.has(label)) {
      throw this.graph.error(label, 'invalid', 'control flow is not structured: no construct merges at this block');
    }
    this.visited.add(label);
    const { merge, continueTarget } = exits;
    if (merge !== undefined && continueTarget !== undefined) return this.loop(label, merge, continueTarget, nodes);
    nodes.push({ kind: 'block', id: label, leaves: exits.targets.length === 0 });
    if (merge === undefined) return this.branch(label, nodes);
    if (exits.isSwitch) return this.switch(label, merge, nodes);
    const { body, reached } = this.scoped(merge, () => this.branchAndWalk(label));
    append(nodes, body);
    return reached ? merge : undefined;
  }

  private branch(label: number, nodes: Node[]): number | undefined {
    const { targets, isSwitch } = this.graph.exitsOf(label);
    if (isSwitch) throw this.graph.error(label, 'invalid', 'this block has an OpSwitch without an OpSelectionMerge');
    const [then, otherwise] = targets;
    if (targets.length < 2 || then === otherwise) return targets.at(0);
    const condition: Condition = { kind: 'branch', block: label };
    if (this.destinations.get(then)?.jump.kind === 'break') {
      nodes.push(ifNode(condition, this.walk(then)));
      return otherwise;
    }
    if (this.destinations.has(otherwise)) {
      nodes.push(ifNode(condition, [], this.walk(otherwise)));
      return then;
    }
    const continues = this.destinations.has(then);
    nodes.push(ifNode(condition, this.walk(then), continues ? [] : this.walk(otherwise)));
    return continues ? otherwise : undefined;
  }

  private branchAndWalk(label: number): Node[] {
    const nodes: Node[] = [];
    const next = this.branch(label, nodes);
    return next === undefined ? nodes : nodes.concat(this.walk(next));
  }

  private loop(header: number, merge: number, continueTarget: number, nodes: Node[]): number | undefined {
    const iteration = (): Node[] => {
      const start: Node = { kind: 'block', id: header, leaves: false };
      if (continueTarget === header) return [start, ...this.branchAndWalk(header)];
      const { body, reached } = this.scoped(continueTarget, () => this.branchAndWalk(header));
      return [start, ...body, ...(reached ? this.walk(continueTarget) : [])];
    };
    this.loopDepth++;
    const close = this.open(merge, { kind: 'break' });
    nodes.push({ kind: 'loop', header, body: this.scoped(header, iteration).body });
    this.loopDepth--;
    return close() ? merge : undefined;
  }

  private switch(header: number, merge: number, nodes: Node[]): number | undefined {
    const end = this.enterScope();
    const closeMerge = this.open(merge, { kind: 'exit', scope: end });
    const chains = this.fallThroughChains(header, merge).map((chain) => {
      let condition: CaseCondition | undefined;
      const steps = chain.map(({ target, body }) => {
        condition = { kind: 'case', block: header, target, or: condition };
        return ifNode(condition, body);
      });
      // The last case's condition includes those of all the cases before it, so it also selects the chain as a whole.
      const last = steps[steps.length - 1];
      return { condition: last.condition, body: closeScope(end, [...steps.slice(0, -1), ...last.then]) };
    });
    this.scopeDepth--;

    const exhaustive = chains.length <= casesInChain && !this.graph.exitsOf(header).targets.includes(merge);
    for (let first = 0; first < chains.length; first += casesInChain) {
      const run = chains.slice(first, first + casesInChain);
      const fallback = exhaustive ? run.pop()?.body : undefined;
      const tests = run.reduceRight((rest, { condition, body }) => [ifNode(condition, body, rest)], fallback ?? []);
      append(nodes, tests);
    }
    return closeMerge() || this.graph.exitsOf(header).targets.includes(merge) ? merge : undefined;
  }

  /** The cases of a switch, the default's last, in lists where each falls through to the next. */
  private fallThroughChains(header: number, merge: number): Case[][] {
    const [defaultTarget, ...others] = this.graph.exitsOf(header).targets;
    const targets = new Set([...others.filter((target) => target !== defaultTarget), defaultTarget]);
    targets.delete(merge);
    const scope = this.enterScope();
    const fallsTo: number[] = [];
    const own = new Set([...targets].filter((target) => !this.destinations.has(target)));
    for (const target of own) {
      this.destinations.set(target, {
        jump: { kind: 'exit', scope },
        loopDepth: this.loopDepth,
        onReach: () => fallsTo.push(target),
      });
    }
    const cases = new Map<number, Case>();
    for (const target of targets) {
      const body = closeScope(scope, this.walk(target, own.has(target)));
      const next = new Set(fallsTo.splice(0));
      if (next.size > 1) throw this.graph.error(target, 'invalid', 'this case falls through to more than one other');
      cases.set(target, { target, body, next: [...next].at(0) });
    }
    for (const target of own) this.destinations.delete(target);
    this.scopeDepth--;

    const followers = new Set([...cases.values()].map(({ next }) => next));
    const chains = [...targets].filter((target) => !followers.has(target)).map((first) => takeChain(cases, first));
    const broken = chains.find((chain) => chain[chain.length - 1].next !== undefined);
    if (broken || cases.size > 0) {
      throw this.graph.error(header, 'invalid', 'the cases of this switch do not fall through one after another');
    }
    return chains;
  }

  /** Builds code from which a branch to `label` jumps to the end. */
  private scoped(label: number, build: () => Node[]): { body: readonly Node[]; reached: boolean } {
    const scope = this.enterScope();
    const close = this.open(label, { kind: 'exit', scope });
    const body = closeScope(scope, build());
    this.scopeDepth--;
    return { body, reached: close() };
  }

  private enterScope(): Scope {
    return { depth: this.scopeDepth++ };
  }

  /** Makes branches to `label` do `jump`, until the result is called, which says whether any did. */
  private open(label: number, jump: Node): () => boolean {
    const outer = this.destinations.get(label);
    let reached = false;
    this.destinations.set(label, { jump, loopDepth: this.loopDepth, onReach: () => (reached = true) });
    return () => {
      if (outer) this.destinations.set(label, outer);
      else this.destinations.delete(label);
      return reached;
    };
  }
}

interface Case {
  readonly target: number;
  readonly body: readonly Node[];
  readonly next: number | undefined;
}

function takeChain(cases: Map<number, Case>, first: number): Case[] {
  const chain: Case[] = [];
  for (let step = cases.get(first); step; step = step.next === undefined ? undefined : cases.get(step.next)) {
    cases.delete(step.target);
    chain.push(step);
  }
  return chain;
}

function append(nodes: Node[], more: readonly Node[]): void {
  for (const node of more) nodes.push(node);
}
