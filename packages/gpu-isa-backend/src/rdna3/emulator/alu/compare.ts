/** Vector comparisons. A row's `relation` is its truth table: less, equal, greater and unordered. */
import { EXEC, has, Property, type Instruction } from '../../isa/index.js';
import { laneCount, type Action, type Wave } from '../wave.js';
import { smallestNormal } from './floats.js';
import { classBit } from './functions.js';
import { Result } from './result.js';
import { isSigned, NumberSource, Source } from './source.js';

type Test = (wave: Wave) => number;

function holds(a: Float64Array, b: Float64Array, truthTable: number): number {
  let lanes = 0;
  for (let lane = 0; lane < laneCount; lane++) {
    const relation = a[lane] < b[lane] ? 0 : a[lane] === b[lane] ? 1 : a[lane] > b[lane] ? 2 : 3;
    lanes |= ((truthTable >> relation) & 1) << lane;
  }
  return lanes;
}

function wideTest(instruction: Instruction): Test {
  const words = [0, 1].flatMap((index) => [0, 1].map((word) => new Source(instruction, index, word)));
  const bias = isSigned(instruction) ? 0 : 1 << 31;
  return (wave) => {
    const [a, aHigh, b, bHigh] = words.map((source) => source.row(wave).ints);
    const [left, right] = wave.numbers;
    for (let lane = 0; lane < laneCount; lane++) {
      const tied = aHigh[lane] === bHigh[lane];
      left[lane] = tied ? a[lane] >>> 0 : aHigh[lane] ^ bias;
      right[lane] = tied ? b[lane] >>> 0 : bHigh[lane] ^ bias;
    }
    return holds(left, right, instruction.op.relation);
  };
}

function testOf(instruction: Instruction): Test {
  const { relation, sources } = instruction.op;
  const { bits = 32, float = false } = sources[0] ?? {};
  if (bits === 64 && !float) return wideTest(instruction);
  const [a, b] = [0, 1].map((index) => new NumberSource(instruction, index, isSigned(instruction)));
  if (!has(instruction.op, Property.testsClass)) return (wave) => holds(a.values(wave), b.values(wave), relation);
  return (wave) => {
    const masks = b.values(wave);
    const isInClass = (value: number, lane: number) => (masks[lane] >> classBit(value, smallestNormal(bits))) & 1;
    return a.values(wave).reduce((lanes, value, lane) => lanes | (isInClass(value, lane) << lane), 0);
  };
}

export function compareAction(instruction: Instruction): Action {
  const test = testOf(instruction);
  const result = new Result(instruction);
  const target = has(instruction.op, Property.writesExec) ? EXEC : instruction.dst;
  return (wave) => wave.setMask(target, test(wave) & result.lanes(wave));
}
