import { describe, expect, it } from 'vitest';
import { parseShader } from '../index.js';

function read({ info = '', globals = '', body = '' }) {
  return parseShader(`nir 1\nshader compute vulkan ${info}\n${globals}\nfunction @main() {\n%a:32 = undef\n${body}\n}`);
}

/** Each structure holds the one before it `uses` times. */
function nestedStructs(count, uses) {
  const fields = (type) => `x: ${type}\n`.repeat(uses);
  return Array.from({ length: count }, (_, i) => `struct $S${i} {\n${fields(i ? `$S${i - 1}` : 'float')}}`).join('\n');
}

describe('NIR text that makes no sense', () => {
  it.each([
    [{ info: '{workgroupSize=8}' }, "'workgroupSize' takes a list of 3 items"],
    [{ info: '{workgroupSize=[8, 0.5, 1]}' }, 'each an integer from 1'],
    [{ info: '{workGroupSize=[8, 1, 1]}' }, "did you mean 'workgroupSize'?"],
    [{ info: '{specConstants=[{id=1}]}' }, 'each {id, name, type, value}'],
    [{ info: '{pipeline=3}' }, "'pipeline' takes a string"],
    [{ globals: 'var input @v: float {builtin=constructor}' }, "'builtin' takes a built-in's name"],
    [{ globals: 'var input @v: float {component=-1}' }, "'component' takes an integer from 0 to 3"],
    [{ globals: 'var private @v: [2]double {initializer=[1n, 2]}' }, 'must hold the bits of each scalar'],
    [{ globals: 'var private @v: [2 {kind=op, bitSize=32, op=iadd, operands=[]}]int' }, 'specialization expression'],
    [{ globals: nestedStructs(40, 2) }, 'fields in a structure is over the limit of 65536'],
    [{ globals: nestedStructs(2000, 1) }, 'nesting of a type is over the limit of 1023'],
    [{ body: '%b:32 = reduce %a {reduction=fsin}' }, "'reduction' takes one of iadd"],
    [{ body: '%b:32 = load_shared %a {align=3}' }, "'align' takes a power of two"],
    [{ body: '%b:32x4 = txf texture=%a' }, 'txf needs a coord source'],
    [
      { globals: 'var uniform @v: float', body: '%v = deref_var @v\n%b:32x2 = txs texture=%v, lod=%a' },
      'the texture of txs cannot be a float',
    ],
    [{ body: '%b:32 = ineg %a {at={line=1}}' }, "'at' takes {file, line, column}"],
  ])('is refused, case %#', (parts, message) => {
    expect(() => read(parts)).toThrow(message);
  });
});
