import { CompileError } from '@tepui/core';
import { alu, chaseChannel, constantUint, definePass, features, integerRange, intrinsics, is } from '@tepui/nir';
import { opcodeFeature, rewriteIntrinsics, swizzleChannel } from '@tepui/nir';
import type { Builder, Intrinsic, Value } from '@tepui/nir';
import { opcodeFeatures } from '../../shared/claims.js';

type Load = Intrinsic<'load_ubo'>;
/** Gives the word that holds the byte so far past the load's offset. */
type WordReader = (byte: number) => Value;

const slotBytes = 16;

/** Where in its slot the load starts, if that is known: as in any std140 block, whose strides are whole slots. */
function startInSlot(load: Load): number | undefined {
  if (load.data.align >= slotBytes) return 0;
  const { value, channel } = chaseChannel(load.src(1), 0);
  const terms =
    value.kind === 'alu' && value.op === alu.iadd
      ? [0, 1].map((i) => chaseChannel(value.src(i), swizzleChannel(value.swizzle(i), channel)))
      : [{ value, channel }];
  let start = 0;
  for (const term of terms) {
    const known = constantUint(term.value, term.channel);
    if (known === undefined && integerRange(term.value, term.channel).bits % slotBytes !== 0) return undefined;
    start += known ?? 0;
  }
  return start % slotBytes;
}

const slotOf = (b: Builder, offset: Value) => b.ushr(offset, b.int(4));

function loadSlot(b: Builder, load: Load, slot: Value, component: number, count: number): Value {
  return b.intrinsic(intrinsics.load_ubo_vec4, [load.src(0), slot], { component, access: load.data.access }, count);
}

/** One load for each slot that is touched, of just the words that are needed. */
function fromKnownStart(b: Builder, load: Load, start: number): WordReader {
  const end = Math.ceil((start + (load.components * load.bitSize) / 8) / 4);
  const first = slotOf(b, load.src(1));
  const words: Value[] = [];
  for (let word = start >> 2; word < end; word = (word | 3) + 1) {
    const count = Math.min(end, (word | 3) + 1) - word;
    words.push(...b.channels(loadSlot(b, load, b.addConstant(first, word >> 2), word & 3, count)));
  }
  return (byte) => words[((start & 3) + byte) >> 2];
}

/** Any word may lie in any place, so its whole slot is loaded, and it is picked from that. */
function fromAnyStart(b: Builder, load: Load): WordReader {
  return (byte) => {
    const offset = b.addConstant(load.src(1), byte);
    return b.extract(loadSlot(b, load, slotOf(b, offset), 0, 4), b.iand(b.ushr(offset, b.int(2)), b.int(3)));
  };
}

function lower(b: Builder, load: Load): Value {
  const { components, bitSize } = load;
  if (components > 4) {
    const message = `'lower-ubo-vec4' cannot split a load of ${components} components`;
    throw CompileError.of('unsupported', message, load.location, "run it before 'opt-vectorize-memory'");
  }
  const start = startInSlot(load);
  const wordAt = start === undefined ? fromAnyStart(b, load) : fromKnownStart(b, load, start);
  const componentAt = (byte: number) => {
    if (bitSize === 32) return wordAt(byte);
    if (bitSize === 64) return b.pack_64_2x32_split(wordAt(byte), wordAt(byte + 4));
    // A shift's count wraps at 32, which leaves the place within the word.
    const shift = b.ishl(b.addConstant(start === undefined ? load.src(1) : b.int(start), byte), b.int(3));
    return b.convert(b.ushr(wordAt(byte), shift), 'uint', 'uint', bitSize);
  };
  return b.vec(Array.from({ length: components }, (_, i) => componentAt((i * bitSize) / 8)));
}

/** For hardware whose constants are registers of four words, or whose memory is read 16 aligned bytes at a time. */
export const lowerUboVec4 = definePass({
  name: 'lower-ubo-vec4',
  summary: 'Reads uniform buffers by 16-byte slots, in place of byte offsets.',
  looksFor: [intrinsics.load_ubo],
  removes: [opcodeFeature(intrinsics.load_ubo)],
  introduces: () => [features.vecs, ...opcodeFeatures('iadd', 'iand', 'ishl', 'ushr', 'ieq', 'bcsel')],
  run: (shader) => rewriteIntrinsics(shader, (b, load) => (is(load, intrinsics.load_ubo) ? lower(b, load) : undefined)),
});
