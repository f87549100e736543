/** A branch reaches 128 KiB. One that must go further hops along islands of jumps, which the code around steps over. */
import { Instruction, instructionOffsets, op } from '../isa/index.js';
import { isBranch } from './code.js';

/** In words. Both leave room for the islands themselves. */
const islandSpacing = 12_000;
const maxDirectDistance = 24_000;

/** Takes and returns a list in which branches name instructions. */
export function bridgeFarBranches(list: Instruction[]): Instruction[] {
  const offsets = instructionOffsets(list);
  const isFar = (branch: Instruction, index: number): boolean =>
    isBranch(branch) && Math.abs(offsets[branch.target] - offsets[index]) > maxDirectDistance;
  if (!list.some(isFar)) return list;

  // Island n lies between stretches n and n + 1, and never inside a clause.
  const stretches: Instruction[][] = [[]];
  const stretchOf = new Int32Array(list.length);
  let clauseEnd = -1;
  list.forEach((instruction, index) => {
    if (offsets[index] >= stretches.length * islandSpacing && index > clauseEnd) stretches.push([]);
    if (instruction.op === op.s_clause) clauseEnd = index + instruction.imm + 1;
    stretchOf[index] = stretches.length - 1;
    stretches[stretchOf[index]].push(instruction);
  });

  const destinations = new Map<Instruction, Instruction>();
  const jumpTo = (destination: Instruction): Instruction => {
    const jump = new Instruction(op.s_branch);
    destinations.set(jump, destination);
    return jump;
  };
  const islands = stretches.map(() => new Map<number, Instruction>());
  list.forEach((branch, index) => {
    if (!isBranch(branch)) return;
    const { target } = branch;
    let next = list[target];
    const step = target > index ? -1 : 1;
    for (let stretch = stretchOf[target]; isFar(branch, index) && stretch !== stretchOf[index]; stretch += step) {
      const island = islands[Math.min(stretch, stretch + step)];
      next = island.get(target) ?? jumpTo(next);
      island.set(target, next);
    }
    destinations.set(branch, next);
  });

  const bridged = stretches.flatMap((stretch, n) =>
    islands[n].size > 0 ? [...stretch, jumpTo(stretches[n + 1][0]), ...islands[n].values()] : stretch,
  );
  const positions = new Map(bridged.map((instruction, index) => [instruction, index]));
  for (const [branch, destination] of destinations) branch.target = positions.get(destination) ?? -1;
  return bridged;
}
