import { generateProgram, printProgram, workgroupCount } from './program.js';
import { Random } from './random.js';
import { ownRoutes, referenceRoute, type Route } from './routes.js';

export interface Disagreement {
  readonly route: Route;
  /** Whether the route threw, where the reference did not. */
  readonly crashed: boolean;
  readonly message: string;
}

const negativeZero = 0x80000000;
const reference = referenceRoute();

/** The buffers after a run. The sign of a zero is not defined, so among the floats it is dropped. */
function results(route: Route, text: string, seed: number): Uint32Array[] {
  const program = route.compile(text);
  const buffers = program.reflection.resources.map(({ set, binding, block }) => {
    const random = new Random(seed + binding);
    const words = Uint32Array.from({ length: (block?.size ?? 0) / 4 + 4 }, () =>
      binding === 2 ? 0 : random.integer(),
    );
    return { set, binding, index: 0, buffer: new Uint8Array(words.buffer), words };
  });
  const executable = route.device.load(program);
  executable.dispatch({ workgroups: [workgroupCount, 1, 1], descriptors: buffers });
  executable.dispose?.();
  const wordsAt = (binding: number) => buffers.find((buffer) => buffer.binding === binding)?.words ?? new Uint32Array();
  return [wordsAt(2).map((word) => (word === negativeZero ? 0 : word)), wordsAt(3)];
}

function difference(expected: readonly Uint32Array[], actual: readonly Uint32Array[]): string | undefined {
  for (const [index, words] of expected.entries()) {
    const at = words.findIndex((word, i) => word !== actual[index][i]);
    if (at >= 0) return `word ${at} of binding ${index + 2} is ${actual[index][at]}, not ${words[at]}`;
  }
  return undefined;
}

/** Runs `text` on each route, with inputs made from `seed`. Throws if the reference itself does. */
export function compare(text: string, seed: number, routes: readonly Route[]): Disagreement[] {
  const expected = results(reference, text, seed);
  return routes.flatMap((route): Disagreement[] => {
    try {
      const message = difference(expected, results(route, text, seed));
      return message === undefined ? [] : [{ route, crashed: false, message }];
    } catch (error) {
      return [{ route, crashed: true, message: error instanceof Error ? error.message : String(error) }];
    }
  });
}

export function checkSeed(seed: number, routes = ownRoutes(false)): Disagreement[] {
  return compare(printProgram(generateProgram(seed)), seed, routes);
}
