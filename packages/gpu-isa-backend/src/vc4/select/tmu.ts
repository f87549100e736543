/**
 * Requests to the two TMUs. Textures go to the first and reads of memory to the second: once a program has read memory
 * through a TMU, Linux takes every later lookup on that TMU for such a read, and refuses a texture's configuration.
 */
import type { Reflection } from '@tepui/core';
import type { IntrinsicInstr } from '@tepui/nir';
import type { DescriptorPlace, Uniform } from '../abi.js';
import { firstByteMode, type WritePort } from '../isa/tables.js';
import type { sample } from '../lower/ops.js';
import { operation, type Source } from '../operation.js';
import type { Emitter, Token } from './emitter.js';

/** Each write to the TMU takes one configuration word along, and that of `s` starts the lookup. */
export function sampleTexture(
  b: Emitter,
  { data }: IntrinsicInstr<typeof sample>,
  [s, t, r, bias]: readonly Source[],
): Source[] {
  const { set, binding, index, usesR, level } = data;
  const writes: [WritePort, Source][] = [['tmu0_t', t]];
  if (usesR) writes.push(['tmu0_r', r]);
  if (level !== 'automatic') writes.push(['tmu0_b', bias]);
  writes.push(['tmu0_s', s]);
  const texture = { kind: 'texture-config', set, binding, index, explicitLod: level === 'explicit' } as const;
  let token: Token | undefined;
  for (const [parameter, [port, source]] of writes.entries()) {
    const config = parameter < 3 ? { ...texture, parameter } : b.constant(0);
    token = b.start(operation('mov', [source], { port, config }), token);
  }
  const texel = b.start(operation('ldtmu0', []), token);
  return [0, 1, 2, 3].map((byte) => b.compute('mov', ['r4'], { unpack: firstByteMode + byte }, texel));
}

/**
 * There is no MMU, and lanes that are switched off fetch too. So Linux lets a program read memory only in this form:
 * `max` with an immediate 0, `min` with a uniform, and the `add` of a uniform address on the way to the TMU.
 */
export function readBuffer(b: Emitter, buffer: DescriptorPlace, offset: Source, reflection: Reflection): Source {
  const notBelow = b.compute('max', [offset, b.constant(0)], { lastSourceFrom: 'small-immediate' });
  const inside = b.compute('min', [notBelow, lastOffset(b, buffer, reflection)], { lastSourceFrom: 'stream' });
  const address = b.uniform({ kind: 'buffer-address', ...buffer });
  const request = b.start(operation('add', [inside, address], { port: 'tmu1_s', lastSourceFrom: 'stream' }));
  return b.compute('mov', ['r4'], {}, b.start(operation('ldtmu1', []), request));
}

/** The offset of the block's last word. Where only the driver knows the size, the word after the buffer stands in. */
function lastOffset(b: Emitter, buffer: DescriptorPlace, { resources }: Reflection): Uniform {
  const block = resources.find(({ set, binding }) => set === buffer.set && binding === buffer.binding)?.block;
  const isOpen = block?.members.some(({ arrayLength, topLevelArray }) => (topLevelArray?.length ?? arrayLength) === 0);
  return block && !isOpen ? b.constant(block.size - 4) : b.uniform({ kind: 'buffer-size', ...buffer });
}
