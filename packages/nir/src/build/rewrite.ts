/** The loops that most passes are: they own iteration, replacement and progress. */
import type { Block, NirFunction } from '../ir/control-flow.js';
import type { AluInstr, Instr, InstrOf, IntrinsicInstr, TexInstr, Value } from '../ir/instr.js';
import type { Shader } from '../ir/shader.js';
import { nextBlock } from '../ir/walk.js';
import { Builder } from './builder.js';
import { copyForWrappers } from './wrap.js';

/**
 * Called with the builder just before `instr`. It returns `undefined` to leave the instruction alone, the instruction
 * itself if it changed it in place, `null` to remove it, or else what replaces it. A replacement may use `instr`,
 * unless that is a phi: `b.fsat(instr)` clamps it for all its users. New instructions are not visited.
 */
export type Rewriter<I extends Instr> = (b: Builder, instr: I) => Value | null | undefined;

/** Runs `transform` on each function, and returns whether any made progress. */
export function eachFunction(shader: Shader, transform: (fn: NirFunction) => boolean): boolean {
  let changed = false;
  for (const fn of shader.functions) if (transform(fn)) changed = true;
  return changed;
}

/** Calls `rewrite` for each instruction of a kind, and returns whether anything changed. See `Rewriter`. */
export function rewriteInstrs<Kind extends Instr['kind']>(
  shader: Shader,
  kind: Kind | 'all',
  rewrite: Rewriter<InstrOf<Kind>>,
): boolean {
  const takesAll = kind === 'all';
  let progress = false;
  for (const fn of shader.functions) {
    const b = new Builder(fn);
    for (let block: Block | null = fn.body.first; block; block = nextBlock(block)) {
      for (let instr = block.first, next: Instr | null; instr !== null; instr = next) {
        next = instr.next;
        if (!takesAll && instr.kind !== kind) continue;
        const nodeBefore = block.prev;
        const firstNewId = fn.valueCount;
        const replacement = rewrite(b.before(instr), instr as InstrOf<Kind>);
        if (replacement === undefined) continue;
        if (replacement && replacement.id >= firstNewId && instr.components > 0 && !instr.isRemoved()) {
          copyForWrappers(instr, { block, nodeBefore, next, firstNewId });
        }
        if (replacement === null) instr.remove();
        else instr.replaceWith(replacement);
        fn.changed(false);
        progress = true;
      }
    }
  }
  return progress;
}

/** `rewriteInstrs` for ALU instructions. */
export function rewriteAlu(shader: Shader, rewrite: Rewriter<AluInstr>): boolean {
  return rewriteInstrs(shader, 'alu', rewrite);
}

/** `rewriteInstrs` for intrinsics. */
export function rewriteIntrinsics(shader: Shader, rewrite: Rewriter<IntrinsicInstr>): boolean {
  return rewriteInstrs(shader, 'intrinsic', rewrite);
}

/** `rewriteInstrs` for texture instructions. */
export function rewriteTex(shader: Shader, rewrite: Rewriter<TexInstr>): boolean {
  return rewriteInstrs(shader, 'tex', rewrite);
}
