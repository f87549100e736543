/**
 * A hunk's header says how many lines each side has, and so is a checksum for its body. Of all the ways to read the
 * damaged lines, this finds the cheapest that meets it, by a beam search over the two running counts.
 */
import type { Readings, Role } from './line-readings.js';

export interface Counts {
  readonly before: number;
  readonly after: number;
}

interface Path extends Counts {
  readonly cost: number;
  readonly role?: Role;
  readonly previous?: Path;
}

const beamWidth = 96;
/** Longer hunks get the likeliest reading of each line. */
const searchLimit = 20_000;
/** Reviewers trim quotations, so no reading is forced to fit at a cost above this. */
const mismatchCost = 5;

const choices = (readings: Readings) => Object.entries(readings) as [Role, number][];

function extend(path: Path, [role, cost]: [Role, number]): Path {
  return {
    before: path.before + Number(role === ' ' || role === '-'),
    after: path.after + Number(role === ' ' || role === '+'),
    cost: path.cost + cost,
    role,
    previous: path,
  };
}

/** Gives a role to each line. `lostContextCost` is the price of a reading that lacks only context lines. */
export function fitHunk(lines: readonly Readings[], wanted: Counts | undefined, lostContextCost: number): Role[] {
  const start: Path = { before: 0, after: 0, cost: 0 };
  const likeliest = lines.reduce((path, line) => extend(path, choices(line).sort((a, b) => a[1] - b[1])[0]), start);
  let best = likeliest;
  if (wanted && lines.length <= searchLimit) {
    const total = ({ before, after, cost }: Path) => {
      const lacking = wanted.before - before;
      if (lacking < 0 || lacking !== wanted.after - after) return cost + mismatchCost;
      return lacking === 0 ? cost : cost + lostContextCost;
    };
    // A reading with more lines than the header allows cannot be a trimmed quotation.
    const overflow = Math.max(0, likeliest.before - wanted.before, likeliest.after - wanted.after);
    let lowest = total(likeliest) + overflow * 2;
    for (const path of search(lines, wanted, start)) {
      if (total(path) < lowest) [best, lowest] = [path, total(path)];
    }
  }
  const roles: Role[] = [];
  for (let path: Path | undefined = best; path?.role; path = path.previous) roles.push(path.role);
  return roles.reverse();
}

function search(lines: readonly Readings[], wanted: Counts, start: Path): Path[] {
  let beam = [start];
  for (const line of lines) {
    const cheapest = new Map<number, Path>();
    for (const choice of choices(line)) {
      for (const path of beam) {
        const next = extend(path, choice);
        if (next.before > wanted.before || next.after > wanted.after) continue;
        const key = next.before * (searchLimit + 1) + next.after;
        if (next.cost < (cheapest.get(key)?.cost ?? Infinity)) cheapest.set(key, next);
      }
    }
    beam = [...cheapest.values()].sort((a, b) => a.cost - b.cost).slice(0, beamWidth);
  }
  return beam;
}
