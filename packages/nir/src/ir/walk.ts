/** Traversal in source order, in which a definition comes before all its uses but those in loop-header phis. */
import type { Block, CfList, Loop, NirFunction } from './control-flow.js';
import type { Instr } from './instr.js';
import type { Shader } from './shader.js';

/** The block after this one in source order, at any depth. */
export function nextBlock(block: Block): Block | null {
  const { next, list } = block;
  if (next) return next.kind === 'if' ? next.thenList.first : next.body.first;
  const { owner } = list;
  if (owner.kind === 'function') return null;
  return owner.kind === 'if' && list === owner.thenList ? owner.elseList.first : owner.next;
}

/** The blocks of a list, nested ones included. */
export function blocksOf(list: CfList): Block[] {
  const blocks: Block[] = [];
  for (let block: Block | null = list.first; block; block = block === list.last ? null : nextBlock(block)) {
    blocks.push(block);
  }
  return blocks;
}

/** The innermost loop around a block. */
export function enclosingLoop(block: Block): Loop | null {
  let { owner } = block.list;
  while (owner.kind === 'if') owner = owner.prev.list.owner;
  return owner.kind === 'loop' ? owner : null;
}

/** `visit` may remove its instruction, and insert code or control flow next to it, which is then not visited. */
export function forEachInstr(fn: NirFunction, visit: (instr: Instr) => void): void {
  for (let block: Block | null = fn.body.first; block; block = nextBlock(block)) {
    for (let instr = block.first; instr !== null;) {
      const { next } = instr;
      visit(instr);
      instr = next;
    }
  }
}

/** Whether any instruction of any function passes the test. */
export function someInstr(shader: Shader, test: (instr: Instr) => boolean): boolean {
  for (const fn of shader.functions) {
    for (let block: Block | null = fn.body.first; block; block = nextBlock(block)) {
      for (let instr = block.first; instr !== null; instr = instr.next) if (test(instr)) return true;
    }
  }
  return false;
}
