/** Removes the jumps and blocks that allocation left with nothing to do, and the jump at the end of a loop. */
import { op, type Instruction, type Opcode } from '../isa/index.js';
import { branchTargets, fallsThrough, isBranch, lastOf, targetOf, type Code } from './code.js';

const opposites = new Map<Opcode, Opcode>(
  [
    [op.s_cbranch_scc0, op.s_cbranch_scc1],
    [op.s_cbranch_vccz, op.s_cbranch_vccnz],
    [op.s_cbranch_execz, op.s_cbranch_execnz],
  ].flatMap(([a, b]) => [[a, b] as const, [b, a] as const]),
);

/** Running this many ALU instructions with no lanes is no slower than a branch around them. */
const maxUnskipped = 12;

export function simplifyBranches(input: Code): Code {
  if (input.length === 1) return input;
  threadJumps(input);
  let code = compact(input);
  // Backwards, so that what follows a branch is final when it is looked at.
  const firstNonEmpty = [...code.map(() => 0), code.length];
  let removed = false;
  for (let index = code.length - 1; index >= 0; index--) {
    const last = lastOf(code[index]);
    if (isBranch(last) && last.target > index && isNeedless(code, index, last, firstNonEmpty)) {
      code[index].pop();
      removed = true;
    }
    firstNonEmpty[index] = code[index].length > 0 ? index : firstNonEmpty[index + 1];
  }
  if (removed) code = compact(code);
  return invertBranches(code);
}

/** Points each branch past the blocks that only lead elsewhere. */
function threadJumps(code: Code): void {
  const destination = code.map(() => 0);
  for (let index = code.length - 1; index >= 0; index--) {
    const first = code[index].at(0);
    if (!first) destination[index] = destination.at(index + 1) ?? 0;
    else if (first.op !== op.s_branch) destination[index] = index;
    else destination[index] = first.target > index ? destination[first.target] : index;
  }
  for (const block of code) {
    const last = lastOf(block);
    if (isBranch(last)) last.target = destination[last.target];
  }
}

function isNeedless(code: Code, index: number, branch: Instruction, firstNonEmpty: readonly number[]): boolean {
  const limit = branch.op === op.s_cbranch_execz ? maxUnskipped : 0;
  let count = 0;
  for (let next = firstNonEmpty[index + 1]; next < branch.target; next = firstNonEmpty[next + 1]) {
    count += code[next].length;
    if (count > limit || !code[next].every(({ op: { unit } }) => unit === 'valu' || unit === 'salu')) return false;
  }
  return true;
}

/** Drops what cannot be reached, and joins each block that only the one before leads to. It consumes `code`. */
function compact(code: Code): Code {
  const reached = code.map(() => 0);
  const targeted = code.map(() => 0);
  reached[0] = 1;
  for (let index = 0; index < code.length; index++) {
    if (!reached[index]) continue;
    if (fallsThrough(code, index)) reached[index + 1] = 1;
    const target = targetOf(code[index]);
    if (target >= 0) reached[target] = targeted[target] = 1;
  }

  const result: Code = [[]];
  const newIndex = code.map((block, index) => {
    if (!reached[index]) return -1;
    const last = lastOf(result[result.length - 1]);
    if (!last) result[result.length - 1] = block;
    else if (targeted[index] || isBranch(last)) result.push(block);
    else for (const instruction of block) result[result.length - 1].push(instruction);
    return result.length - 1;
  });
  for (const block of result) {
    const last = lastOf(block);
    if (isBranch(last)) last.target = newIndex[last.target];
  }
  return result;
}

/** A conditional branch over a jump becomes the opposite branch. */
function invertBranches(code: Code): Code {
  const targeted = branchTargets(code);
  for (let index = 0; index + 2 < code.length; index++) {
    const last = lastOf(code[index]);
    const jump = code[index + 1].at(0);
    const opposite = last && opposites.get(last.op);
    if (!opposite || last.target !== index + 2 || jump?.op !== op.s_branch || targeted[index + 1]) continue;
    last.op = opposite;
    last.target = jump.target;
    code[index + 1] = [];
  }
  return code;
}

/** If a block ends in the test of a loop that starts there, the block that jumps back to it; else -1. */
function latchOf(code: Code, header: number): number {
  const exit = lastOf(code[header]);
  if (!exit || !opposites.has(exit.op)) return -1;
  let latch = exit.target - 1;
  while (latch > header && code[latch].length === 0) latch--;
  const jump = latch > header ? lastOf(code[latch]) : undefined;
  return jump?.op === op.s_branch && jump.target === header ? latch : -1;
}

/**
 * Moves each loop's first block to its end, so that a turn takes one branch and not two. The loop is then entered by a
 * jump. `simplifyBranches` cannot follow this, since it expects to reach every block from an earlier one.
 */
export function rotateLoops(code: Code): Code {
  const headerOf = new Map<number, number>();
  for (let header = 0; header < code.length; header++) {
    const latch = latchOf(code, header);
    if (latch >= 0) headerOf.set(latch, header);
  }
  if (headerOf.size === 0) return code;

  const result: Code = [];
  const newIndex = code.map(() => 0);
  for (let index = 0; index < code.length; index++) {
    newIndex[index] = result.push(code[index]) - 1;
    const header = headerOf.get(index);
    if (header === undefined) continue;
    const test = code[header][code[header].length - 1];
    test.op = opposites.get(test.op) ?? test.op;
    test.target = header + 1;
    result[newIndex[header]] = code[index].splice(-1);
    newIndex[header] = result.push(code[header]) - 1;
  }
  for (const block of result) {
    const last = lastOf(block);
    if (isBranch(last)) last.target = newIndex[last.target];
  }
  return result;
}
