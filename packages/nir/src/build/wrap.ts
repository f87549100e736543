/**
 * Lets a replacement use the value that it replaces, as in `fsat(x)` for `x`.
 *
 * `replaceWith` forwards every use, so the replacement would come to use itself. The new code is therefore given a
 * copy of the instruction, which stands where the instruction did, or else just before the first new code that uses it.
 */
import type { Block, If, Loop } from '../ir/control-flow.js';
import { insertInstr, type Instr } from '../ir/instr.js';
import { blocksOf } from '../ir/walk.js';
import { Builder } from './builder.js';
import { Cloner } from './clone.js';

/** Where an instruction stood before code was built around it. */
export interface Surroundings {
  readonly block: Block;
  /** The `if` or loop before that block. */
  readonly nodeBefore: If | Loop | null;
  readonly next: Instr | null;
  /** What has been built since has this id or a higher one. */
  readonly firstNewId: number;
}

/** Makes the code that has been built around `wrapped` use a copy of it. */
export function copyForWrappers(wrapped: Instr, surroundings: Surroundings): void {
  const { block, nodeBefore, next, firstNewId } = surroundings;
  const mayBeUsed = block.prev !== nodeBefore || isUsedInBlock(wrapped, next ? next.prev : block.last, firstNewId);
  if (mayBeUsed) copyForUsers(wrapped, surroundings);
}

function copyForUsers(wrapped: Instr, { block: last, nodeBefore, next, firstNewId }: Surroundings): void {
  const users: (Instr | If)[] = [];
  let place = wrapped.block;
  let before: Instr | null = wrapped;
  const note = (user: Instr | If, block: Block, instr: Instr | null) => {
    if (user !== wrapped && !uses(user, wrapped)) return;
    if (user !== wrapped) users.push(user);
    place = block;
    before = instr;
  };

  // The walk goes backwards, so the last place to be noted is the earliest.
  for (let block = last, instr = next ? next.prev : last.last; ; instr = block.last) {
    for (; instr && (instr.id >= firstNewId || instr === wrapped); instr = instr.prev) {
      if (instr.kind === 'phi' && block.prev) note(instr, block.prev.prev, null);
      else note(instr, block, instr);
    }
    const node = block.prev;
    if (instr || !node || node === nodeBefore) break;
    block = node.prev;
    for (const user of contentsOf(node)) note(user, block, null);
  }
  if (users.length === 0) return;

  const copy = new Cloner(new Builder(place.fn).before(wrapped)).instr(wrapped);
  insertInstr(copy, place, before);
  for (const user of users) redirect(user, wrapped, copy);
}

/** A quick answer for the usual replacement, which has no control flow and does not wrap. */
function isUsedInBlock(wrapped: Instr, last: Instr | null, firstNewId: number): boolean {
  for (let instr = last; instr && (instr.id >= firstNewId || instr === wrapped); instr = instr.prev) {
    if (uses(instr, wrapped)) return true;
  }
  return false;
}

function contentsOf(node: If | Loop): (Instr | If)[] {
  const contents: (Instr | If)[] = node.kind === 'if' ? [node] : [];
  for (const block of (node.kind === 'if' ? [node.thenList, node.elseList] : [node.body]).flatMap(blocksOf)) {
    for (let instr = block.first; instr; instr = instr.next) contents.push(instr);
    if (block.next?.kind === 'if') contents.push(block.next);
  }
  return contents;
}

function uses(user: Instr | If, value: Instr): boolean {
  if (user.kind === 'if') return user.condition === value;
  for (let i = 0; i < user.srcCount; i++) if (user.src(i) === value) return true;
  return false;
}

function redirect(user: Instr | If, from: Instr, to: Instr): void {
  if (user.kind === 'if') {
    user.condition = to;
    return;
  }
  for (let i = 0; i < user.srcCount; i++) {
    if (user.src(i) === from) user.setSrc(i, to, user.kind === 'alu' ? user.swizzle(i) : undefined);
  }
}
