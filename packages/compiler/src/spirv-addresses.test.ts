import { expect, it } from 'vitest';
import { runCompute } from './test-support/run-compute.js';
import { toSpirv } from './test-support/spirv-text.js';

const links = (body, extensions = []) =>
  toSpirv(
    `layout(buffer_reference, buffer_reference_align = 16) buffer Link { Link next; uint value; };
    layout(binding = 0) buffer R { Link first; uint sum; }; void main() { ${body} }`,
    { extensions: ['EXT_buffer_reference_uvec2', ...extensions] },
  );

it('moves, chooses, compares and follows a device address without Int64', () => {
  const { code, capabilities } = links(`
    Link at = first;
    for (; uvec2(at) != uvec2(0); at = at.value > 5 ? Link(uvec2(0)) : at.next) sum += at.value;
    first = sum > 1 ? Link(uvec2(7, 9)) : at;`);
  expect(capabilities).toEqual(['PhysicalStorageBufferAddresses', 'Shader']);
  const memory = Uint32Array.from([16, 1, 3, 0, 32, 1, 6, 0, 0, 0, 100, 0]);
  const memoryAt = (address) => new Uint8Array(memory.buffer, Number(address - (1n << 32n)));
  expect(runCompute({ name: 'a.spv', bytes: code }, Uint32Array.from([0, 1, 0]), { memoryAt })).toEqual([7, 9, 9]);
});

it('needs Int64 to compute on one, as glslc does', () => {
  expect(links('sum = first[sum].value;', ['EXT_buffer_reference2']).capabilities).toContain('Int64');
});
