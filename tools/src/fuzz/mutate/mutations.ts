/** Small random changes to a sample. Most keep it nearly valid, so that it gets past the parser. */
import { times, type Random } from '../random.js';
import type { Input } from './inputs.js';

const tokenPattern = /[A-Za-z_]\w*(?:-[a-z]+)*|\d[\w.]*|\s+|[^]/g;
// prettier-ignore
const edgeNumbers = [
  '0', '1', '2', '3', '4', '5', '8', '16', '32', '33', '64', '255', '65536', '1000000000', '2147483647', '4294967295',
  '99999999999999999999', '-1', '0.5', '1e999',
];
const oddNames = ['__proto__', 'constructor', 'toString', 'hasOwnProperty', 'length'];
const oddWords = [...oddNames, 'true', '""', '[]', '{}', '\\\n', '\0', '\ud800', '\n'];

/** Deletes, repeats, replaces or moves a few items, and returns the result. */
function rearrange<T>(items: readonly T[], donor: readonly T[], random: Random): T[] {
  const at = random.below(items.length + 1);
  const end = at + random.pick([1, 1, 1, 2, 5]);
  const [before, chosen, after] = [items.slice(0, at), items.slice(at, end), items.slice(end)];
  return random
    .pick([
      () => [before, after],
      () => [before, chosen, chosen, after],
      () => [before, [random.pick(donor)], after],
      () => [before, [random.pick(donor)], chosen, after],
      () => [before, after.slice(0, 2), chosen, after.slice(2)],
    ])()
    .flat();
}

/** A token's sort, with the punctuation before it, which tells a `%value` from an opcode. */
function sortOf(tokens: readonly string[], index: number): string {
  const sort = /^\d/.test(tokens[index]) ? 'number' : /^\w/.test(tokens[index]) ? 'word' : 'mark';
  const before = tokens[index - 1] === ' ' ? tokens[index - 2] : tokens[index - 1];
  return sort + (/^[%@$.#=:{]$/.exec(before)?.[0] ?? '');
}

function replaceToken(text: string, donor: string, random: Random): string {
  const tokens = text.match(tokenPattern) ?? [''];
  const places = [...tokens.keys()].filter((index) => /^\w/.test(tokens[index]));
  if (places.length === 0) return donor;
  const at = random.pick(places);
  const sort = sortOf(tokens, at);
  // What stands just before is likely to be declared, and in scope.
  const recent = tokens.slice(Math.max(at - 150, 0), at);
  const pool = random.pick([recent, recent, tokens, sort.endsWith('%') ? recent : (donor.match(tokenPattern) ?? [])]);
  const alike = pool.filter((_, index) => sortOf(pool, index) === sort);
  const odd = alike.length === 0 || random.chance(0.08);
  tokens[at] = random.pick(odd ? oddWords : sort === 'number' && random.chance(0.7) ? edgeNumbers : alike);
  return tokens.join('');
}

/** Gives one name, wherever it stands, a spelling that means something to JavaScript. */
function rename(text: string, random: Random): string {
  const name = random.pick(text.match(/\b[A-Za-z_]\w*/g) ?? ['none']);
  return text.replace(new RegExp(`\\b${name}\\b`, 'g'), random.pick(oddNames));
}

/** Repeats a few tokens some thousand times, which finds recursion and quadratic work. */
function stretch(text: string, random: Random): string {
  const tokens = text.match(tokenPattern) ?? [];
  const at = random.below(tokens.length + 1);
  const run = tokens.slice(at, at + random.between(1, 4)).join('');
  return tokens.toSpliced(at, 0, run.repeat(Math.ceil(12_000 / (run.length + 1)))).join('');
}

/** `donor` is another sample of the same format, to take words and lines from. */
function mutateText(text: string, donor: string, random: Random): string {
  if (random.chance(0.01)) return stretch(text, random);
  const choice = random.below(20);
  if (choice === 19) return rename(text, random);
  if (choice === 0) return text.slice(0, random.below(text.length + 1));
  if (choice < 5) return rearrange(text.split('\n'), donor.split('\n'), random).join('\n');
  if (choice < 7) return rearrange(text.match(tokenPattern) ?? [], donor.match(tokenPattern) ?? [], random).join('');
  return replaceToken(text, donor, random);
}

/** Changes a SPIR-V module by its words. Bytes that fill no word are dropped. */
function mutateWords(bytes: Uint8Array, random: Random): Uint8Array {
  const words = Array.from(new Uint32Array(Uint8Array.from(bytes).buffer, 0, bytes.length >> 2));
  if (random.chance(0.03)) return bytes.subarray(0, random.below(bytes.length + 1));
  if (random.chance(0.05)) return new Uint8Array(Uint32Array.from(rearrange(words, words, random)).buffer);
  const at = random.below(words.length || 1);
  const opcode = (words[at] & ~0xffff) | (random.pick(words) & 0xffff);
  const nearby = times(2, () => words[at] + random.between(-3, 3));
  words[at] = random.pick([random.integer(), random.below(64), words[at] ^ (1 << random.below(32)), opcode, ...nearby]);
  return new Uint8Array(Uint32Array.from(words).buffer);
}

/** The damage of a bad disk or a wrong encoding, which knows nothing of the format. */
function mutateBytes(bytes: Uint8Array, random: Random): Uint8Array {
  const odd = [0, 0x0d, 0x1b, 0x7f, 0x80, 0xc3, 0xef, 0xfe, 0xff, random.below(256)];
  if (random.chance(0.5) || bytes.length === 0) return Uint8Array.from(rearrange([...bytes], odd, random));
  const at = random.below(bytes.length);
  return bytes.with(at, bytes[at] ^ (1 << random.below(8)));
}

/** One of the samples, with one to three changes. */
export function mutate(samples: readonly Input[], random: Random): Input {
  const sample = random.pick(samples);
  const changeable = ({ content, fixed }: Input) => content.slice(fixed);
  let content: Input['content'] = changeable(sample);
  for (let left = random.pick([1, 1, 1, 2, 3]); left > 0; left--) {
    const donor = changeable(random.pick(samples));
    if (typeof content === 'string') content = mutateText(content, typeof donor === 'string' ? donor : '', random);
    else content = mutateWords(content, random);
  }
  if (sample.fixed) content = String(sample.content).slice(0, sample.fixed) + String(content);
  return { ...sample, content: random.chance(0.06) ? mutateBytes(Buffer.from(content), random) : content };
}
