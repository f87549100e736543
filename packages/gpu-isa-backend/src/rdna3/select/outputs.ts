import { chaseChannel, constantUint, namedSource, type Builtin, type Intrinsic, type IoInstr } from '@tepui/nir';
import { ABSENT, type Operand } from '../../machine/index.js';
import type { Varying } from '../abi.js';
import { widened } from './images.js';
import type { Selection } from './selection.js';

/** The outputs that a shader has stored. Its stage's exit sends them on. */
export class Outputs {
  /** The four words of each location that is written, with `ABSENT` in the gaps. */
  readonly locations = new Map<number, Operand[]>();
  /** Likewise for the colours with `index = 1`. */
  readonly secondSources = new Map<number, Operand[]>();
  /** The components or elements of each built-in that is written. */
  readonly builtins = new Map<Builtin, Operand[]>();

  clear(): void {
    this.locations.clear();
    this.builtins.clear();
  }
}

export function constantOffset(s: Selection, instr: IoInstr): number {
  const offset = constantUint(namedSource(instr, 'offset'));
  if (offset === undefined)
    throw s.unsupported('a variable index into an input or output', instr, 'lower-indirect-derefs must run first');
  return offset;
}

/** The clip distances have this many. A store past them is out of bounds. */
const mostBuiltinWords = 8;

export function storeOutput(s: Selection, instr: Intrinsic<'store_output'>): undefined {
  const { location, builtin, component, writeMask, index, type } = instr.data;
  if (instr.block.list.owner.kind !== 'function') {
    throw s.unsupported(
      'a store to an output inside control flow',
      instr,
      'lower-outputs-to-temporaries must run first',
    );
  }
  const value = instr.src(0);
  const offset = constantOffset(s, instr);
  widened(s, value, type).forEach((word, i) => {
    if (!((writeMask >> i) & 1) || chaseChannel(value, i).value.kind === 'undef') return;
    if (builtin === 'none')
      put(index === 0 ? s.outputs.locations : s.outputs.secondSources, location + offset, component + i, word);
    else if (offset + i < mostBuiltinWords) put(s.outputs.builtins, builtin, offset + i, word);
  });
  return undefined;
}

function put<Key>(outputs: Map<Key, Operand[]>, key: Key, index: number, word: Operand): void {
  const words = outputs.get(key) ?? [ABSENT, ABSENT, ABSENT, ABSENT];
  while (words.length <= index) words.push(ABSENT);
  words[index] = word;
  outputs.set(key, words);
}

export function distanceVarying(builtin: 'clip_distance' | 'cull_distance', element: number): Varying {
  return `${builtin === 'clip_distance' ? 'clip' : 'cull'}-distances-${element & ~3}`;
}
