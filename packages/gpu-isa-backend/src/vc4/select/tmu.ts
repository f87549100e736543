/**
 * Requests to the two TMUs. Textures go to the first and reads of memory to the second: once a program has read memory
 * through a TMU, Linux takes every later lookup on that TMU for such a read, and refuses a texture's configuration.
 */
import type { Reflection } from '@tepui/core';
import type { IntrinsicInstr, Shader } from '@tepui/nir';
import type { Uniform } from '../abi.js';
import { firstByteMode, type WritePort } from '../isa/tables.js';
import type { Address, sample } from '../lower/ops.js';
import { operation, type Source } from '../operation.js';
import type { Emitter, Token } from './emitter.js';

/** A request and the load of its result, which other work may separate. */
export interface Lookup {
  /** How much of the TMU's request queue it takes. */
  readonly places: number;
  request(): Token;
  load(request: Token): Source[];
}

/** Each write to the TMU takes one configuration word along, and that of `s` starts the lookup. */
export function textureLookup(
  b: Emitter,
  { data }: IntrinsicInstr<typeof sample>,
  [s, t, r, bias]: readonly Source[],
): Lookup {
  const { set, binding, index, usesR, level, packed } = data;
  const writes: [WritePort, Source][] = [['tmu0_t', t]];
  if (usesR) writes.push(['tmu0_r', r]);
  if (level !== 'automatic') writes.push(['tmu0_b', bias]);
  writes.push(['tmu0_s', s]);
  const texture = { kind: 'texture-config', set, binding, index, explicitLod: level === 'explicit' } as const;
  const write = (parameter: number, after?: Token): Token => {
    const [port, source] = writes[parameter];
    const config = parameter < 3 ? { ...texture, parameter } : b.constant(0);
    const token = b.start(operation('mov', [source], { port, config }), after);
    return port === 'tmu0_s' ? token : write(parameter + 1, token);
  };
  return {
    places: writes.length,
    request: () => write(0),
    load(request) {
      const texel = b.start(operation('ldtmu0', []), request);
      return packed ? Array<Source>(4).fill(b.compute('mov', ['r4'], {}, texel)) : bytesOfR4(b, texel);
    },
  };
}

/** The colour that `load` has put in r4, as four floats. */
export function bytesOfR4(b: Emitter, load: Token): Source[] {
  return [0, 1, 2, 3].map((byte) => b.compute('mov', ['r4'], { unpack: firstByteMode + byte }, load));
}

/**
 * There is no MMU, and lanes that are switched off fetch too. So Linux lets a program read memory only in this form:
 * `max` with an immediate 0, `min` with a uniform, and the `add` of a uniform address on the way to the TMU.
 */
export function bufferLookup(b: Emitter, address: Address, offset: Source, last: Uniform): Lookup {
  return {
    places: 1,
    request() {
      const notBelow = b.compute('max', [offset, b.constant(0)], { lastSourceFrom: 'small-immediate' });
      const inside = b.compute('min', [notBelow, last], { lastSourceFrom: 'stream' });
      return b.start(operation('add', [inside, b.uniform(address)], { port: 'tmu1_s', lastSourceFrom: 'stream' }));
    },
    load: (request) => [b.compute('mov', ['r4'], {}, b.start(operation('ldtmu1', []), request))],
  };
}

/** The offset of the buffer's last word. Where only the driver knows the size, the word after the buffer stands in. */
export function lastOffset(b: Emitter, buffer: Address, { info }: Shader, { resources }: Reflection): Uniform {
  if (buffer.kind === 'constant-data-address') return b.constant(4 * ((info.constantData?.length ?? 1) - 1));
  const block = resources.find(({ set, binding }) => set === buffer.set && binding === buffer.binding)?.block;
  const isOpen = block?.members.some(({ arrayLength, topLevelArray }) => (topLevelArray?.length ?? arrayLength) === 0);
  return block && !isOpen ? b.constant(block.size - 4) : b.uniform({ ...buffer, kind: 'buffer-size' });
}
