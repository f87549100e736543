/** What selection must know about a shader before it starts. */
import { divergence, FloatControls, intrinsics, is, isConvergent, Memory } from '@tepui/nir';
import type { Block, CfList, If, Instr, Loop, Shader } from '@tepui/nir';
import { discardsBeforeQuadReads } from '@tepui/nir/unstable';
import { loadArgument } from '../lower/intrinsics.js';
import type { ArgumentName } from './arguments.js';

/** What happens inside an `if` or a loop, as a bit set. The jumps are those of the innermost loop around. */
export const Flow = { jump: 1, divergentJump: 2, continue: 4, termination: 8 } as const;

export interface Survey {
  readonly flow: ReadonlyMap<If | Loop, number>;
  /** The last thing in the function's own list that needs helper lanes. */
  readonly wholeQuadsUntil: Instr | If | Loop | undefined;
  readonly hasLoops: boolean;
  /** Whether a terminated lane runs on for derivatives, which is safe with no loop. With any, that takes `lower-discards`. */
  readonly keepsTerminated: boolean;
  readonly terminatesInLoop: boolean;
  readonly discards: boolean;
  readonly asksForHelpers: boolean;
  /** To buffers or images, which the scalar cache would not notice. */
  readonly writesMemory: boolean;
  /** Whether a barrier makes what others wrote to buffers visible. */
  readonly acquiresMemory: boolean;
  readonly keepsDenormals: boolean;
  /** The registers that it reads of those that a wave starts with, at least among the barycentrics. */
  readonly argumentNames: ReadonlySet<ArgumentName>;
}

const { demote, demote_if, terminate, terminate_if, is_helper_invocation, load_helper_invocation } = intrinsics;
const memoryWrites = new Set<unknown>(
  (['store_ssbo', 'ssbo_atomic', 'store_global', 'global_atomic', 'image_store', 'image_atomic'] as const).map(
    (name) => intrinsics[name],
  ),
);

const impliedArguments = new Map<unknown, ArgumentName>([
  [intrinsics.load_point_coord, 'perspectiveCentre'],
  [intrinsics.load_bary_coord, 'perspectiveCentre'],
  [intrinsics.load_bary_coord_noperspective, 'linearCentre'],
]);

const needsHelpers = (instr: Instr): boolean => isConvergent(instr) && instr.op !== intrinsics.barrier;

export function survey(shader: Shader): Survey {
  const found = {
    hasLoops: false,
    discards: false,
    asksForHelpers: false,
    writesMemory: false,
    acquiresMemory: false,
    keepsDenormals: false,
    argumentNames: new Set<ArgumentName>(),
  };
  let wholeQuadsUntil: Survey['wholeQuadsUntil'];
  const look = (list: CfList, outermost: If | Loop | undefined): void => {
    for (const block of ownBlocks(list)) {
      for (let instr = block.first; instr !== null; instr = instr.next) {
        const { kind } = instr;
        if (kind === 'const') continue;
        if (instr.controls & FloatControls.preserveDenormals) found.keepsDenormals = true;
        if (kind === 'alu') continue;
        if (shader.stage === 'fragment' && needsHelpers(instr)) wholeQuadsUntil = outermost ?? instr;
        if (instr.kind !== 'intrinsic') continue;
        const { op } = instr;
        if (isDiscard(instr)) found.discards = true;
        if (op === is_helper_invocation || op === load_helper_invocation) found.asksForHelpers = true;
        if (memoryWrites.has(op)) found.writesMemory = true;
        if (is(instr, intrinsics.barrier) && instr.data.memory & Memory.buffer) found.acquiresMemory = true;
        const argument = is(instr, loadArgument) ? instr.data.name : impliedArguments.get(op);
        if (argument) found.argumentNames.add(argument);
      }
      const node = block.next;
      if (!node) break;
      if (node.kind === 'loop') found.hasLoops = true;
      for (const inner of listsOf(node)) look(inner, outermost ?? node);
    }
  };
  look(shader.entry.body, undefined);

  const keepsTerminated = found.discards && !found.hasLoops && discardsBeforeQuadReads(shader).size > 0;
  const flow = new Map<If | Loop, number>();
  let wholeQuads = wholeQuadsUntil !== undefined;
  let terminatesInLoop = false;
  const flowOf = (list: CfList): number => {
    let bits = 0;
    for (const block of ownBlocks(list)) {
      for (let instr = found.discards ? block.first : null; instr; instr = instr.next) {
        if (stopsLanes(instr, wholeQuads, keepsTerminated)) bits |= Flow.termination;
        if (instr === wholeQuadsUntil) wholeQuads = false;
      }
      const node = block.next;
      if (!node) break;
      let inner = node.kind === 'if' ? flowOf(node.thenList) | flowOf(node.elseList) : flowOf(node.body);
      if (node.kind === 'if' && inner & Flow.jump && divergence(shader.entry).isDivergentIf(node))
        inner |= Flow.divergentJump;
      if (node.kind === 'loop' && inner & Flow.termination) terminatesInLoop = true;
      if (node === wholeQuadsUntil) wholeQuads = false;
      flow.set(node, inner);
      bits |= node.kind === 'if' ? inner : inner & Flow.termination;
    }
    const jump = list.last.jump?.op;
    return jump ? bits | Flow.jump | (jump === 'continue' ? Flow.continue : 0) : bits;
  };
  flowOf(shader.entry.body);
  return Object.assign(found, { flow, wholeQuadsUntil, terminatesInLoop, keepsTerminated });
}

function ownBlocks(list: CfList): Block[] {
  const blocks = [list.first];
  for (let node = list.first.next; node; node = node.next.next) blocks.push(node.next);
  return blocks;
}

const listsOf = (node: If | Loop): CfList[] => (node.kind === 'if' ? [node.thenList, node.elseList] : [node.body]);

const isTermination = ({ op }: Instr): boolean => op === terminate || op === terminate_if;
export const isDiscard = (instr: Instr): boolean =>
  isTermination(instr) || instr.op === demote || instr.op === demote_if;

/** Whether a discard takes its lanes out of `exec`. Otherwise they go on as helpers. */
export function stopsLanes(instr: Instr, wholeQuads: boolean, keepsTerminated: boolean): boolean {
  return wholeQuads ? !keepsTerminated && isTermination(instr) : isDiscard(instr);
}
