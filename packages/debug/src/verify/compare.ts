import { decodeFloat, type Shader } from '@tepui/nir';
import { perturbed, rearranged } from './latitude.js';
import { observe, type Conditions, type Observation } from './observe.js';

const perturbedRuns = 8;
/** How many times further than under perturbation a result may move. */
const margin = 16;

const asFloat = (word: number | undefined) => (word === undefined ? NaN : decodeFloat(word, 32));

function spell(word: number | undefined): string {
  if (word === undefined) return 'nothing';
  const float = asFloat(word);
  return Math.abs(float) > 1e-30 ? String(Number(float.toPrecision(7))) : String(word | 0);
}

/** The first result of `after` that `shaders`, which gave `before`, do not permit. */
export function firstDifference(
  shaders: readonly Shader[],
  conditions: Conditions,
  before: Observation,
  after: Observation,
): string | undefined {
  let variants: Observation[] | undefined;
  for (const [place, expected] of before) {
    const found = after.get(place);
    if (found === expected || asFloat(found) === asFloat(expected)) continue;
    variants ??= Array.from({ length: perturbedRuns }, (_, run) =>
      observe(
        shaders.map((shader) => perturbed(shader, run)),
        { ...conditions, undefinedSeed: run + 1 },
      ),
    );
    const moved = variants.map((variant) => variant.get(place)).filter((word) => word !== expected);
    const latitude = margin * Math.max(0, ...moved.map((word) => Math.abs(asFloat(word) - asFloat(expected))));
    // Near a branch's edge or a pole, no bound can be had from a few runs.
    const isIllConditioned = moved.length > 0 && !(latitude < Math.abs(asFloat(expected)));
    const isPermitted = isIllConditioned || Math.abs(asFloat(found) - asFloat(expected)) <= latitude;
    if (!isPermitted) return `changes ${place} from ${spell(expected)} to ${spell(found)}`;
  }
  return undefined;
}

/** Whether the program's results under these conditions, `before`, rest on no race and no index out of bounds. */
export function isWellDefined(shaders: readonly Shader[], conditions: Conditions, before: Observation): boolean {
  const again = observe(shaders.map(rearranged), conditions);
  return [...before].every(([place, word]) => again.get(place) === word);
}
