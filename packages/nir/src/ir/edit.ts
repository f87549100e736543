/**
 * Edits of the control-flow tree. None touches a phi: the caller replaces those that merged the paths of a node that
 * it removes, and calls `repairPhis` once it has added or removed jumps.
 */
import { Block, If, Loop, type CfList } from './control-flow.js';
import { insertInstr, type Instr, type Value } from './instr.js';

/** Moves what comes before `before` (everything, if null) to a new block, which is not yet linked to `block`. */
function splitOffHead(block: Block, before: Instr | null): Block {
  const head = new Block(block.fn, block.list);
  while (block.first && block.first !== before) insertInstr(block.first, head, null);
  head.prev = block.prev;
  if (head.prev) head.prev.next = head;
  else block.list.first = head;
  block.prev = null;
  block.fn.changed(true);
  return head;
}

/** Appends `second` to `first`, which takes over whatever followed it. */
function merge(first: Block, second: Block): void {
  while (second.first) insertInstr(second.first, first, null);
  first.next = second.next;
  if (first.next) first.next.prev = first;
  else first.list.last = first;
  second.mergedInto = first;
  first.fn.changed(true);
}

export function insertIf(block: Block, before: Instr | null, condition: Value): If {
  const head = splitOffHead(block, before);
  return (head.next = block.prev = new If(condition, head, block));
}

export function insertLoop(block: Block, before: Instr | null): Loop {
  const head = splitOffHead(block, before);
  return (head.next = block.prev = new Loop(head, block));
}

/** Removes a node with all that it holds, and returns the block that its neighbours merge into. */
export function removeNode(node: If | Loop): Block {
  merge(node.prev, node.next);
  return node.prev;
}

/**
 * Replaces a node by one of its own lists, and returns the block that now holds what followed the node. If the list
 * ends in a jump, what followed the node in its list is dropped instead.
 */
export function replaceNodeWithList(node: If | Loop, list: CfList): Block {
  const { prev, next } = node;
  for (let block: Block | undefined = list.first; block; block = block.next?.next) block.list = prev.list;
  const end = list.first === list.last ? prev : list.last;
  const last = next.next && !list.last.jump ? prev.list.last : end;
  merge(prev, list.first);
  if (!end.jump) merge(end, next);
  prev.list.last = last;
  return end;
}

/** Drops the instructions of `block` after `last` (all of them, if null), and everything after it in its list. */
export function truncateAfter(block: Block, last: Instr | null): void {
  while (block.last && block.last !== last) block.last.remove();
  block.next = null;
  block.list.last = block;
  block.fn.changed(true);
}

/** Moves what follows an `if` in its list, but for its phis, to the end of one branch, which must not end in a jump. */
export function sinkFollowingInto(node: If, branch: CfList): void {
  const { next } = node;
  const rest = new Block(next.fn, next.list);
  while (next.first?.kind === 'phi') insertInstr(next.first, rest, null);
  const end = next.next ? next.list.last : branch.last;
  node.next = next.list.last = rest;
  rest.prev = node;
  for (let block: Block | undefined = next; block; block = block.next?.next) block.list = branch;
  merge(branch.last, next);
  branch.last = end;
}

/**
 * Moves the contents of one branch to just after its `if`, whose other branch must end in a jump or discard. If this
 * one ends in a jump, what followed the `if` in its list is dropped.
 */
export function hoistBranch(node: If, branch: CfList): void {
  const { first, last } = branch;
  const { next } = node;
  for (let block: Block | undefined = first; block; block = block.next?.next) block.list = next.list;
  branch.first = branch.last = new Block(next.fn, branch);
  node.next = first;
  first.prev = node;
  if (last.jump) next.list.last = last;
  else merge(last, next);
  next.fn.changed(true);
}

/** Makes all that a list holds the body of a new loop. */
export function wrapInLoop(list: CfList): Loop {
  const { first, last } = list;
  const loop = new Loop(new Block(first.fn, list), new Block(first.fn, list));
  for (let block: Block | undefined = first; block; block = block.next?.next) block.list = loop.body;
  loop.body.first = first;
  loop.body.last = last;
  list.first = loop.prev;
  list.last = loop.next;
  loop.prev.next = loop.next.prev = loop;
  first.fn.changed(true);
  return loop;
}
