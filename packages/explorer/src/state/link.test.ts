import { deflateSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { decodeLink, encodeLink } from './link.js';

const pipeline = [{ id: 'repeat#1', repeat: [{ id: 'lower-io#1', pass: 'lower-io{modes=input}', off: true }] }];
const state = {
  sources: [{ name: 'a.glsl', text: '// é 🙂 </script>\r\nvoid main() {}', stage: 'fragment' }],
  values: { gain: '2' },
  setups: [
    { target: 'vc4', settings: { vc4: { pipeline }, rdna3: { options: '{' } } },
    { target: 'spirv', macros: 'N=4', fastMath: true, unoptimized: true },
  ],
  side: 1,
  file: 'a.glsl',
  selected: 'lower-io#1',
  stage: 'fragment',
};
const linkOf = (content) => `#v2.${deflateSync(JSON.stringify(content)).toString('base64url')}`;

it('reads what it wrote', async () => {
  const link = await encodeLink(state);
  expect(link).toMatch(/^#v2\.[\w-]+$/);
  expect(await decodeLink(link)).toEqual(state);
});

it.each([
  ['cut short', linkOf(state).slice(0, -9), /damaged.*cut short/],
  ['not base64', '#v1.%%%', /damaged/],
  ['of another page', '#top', /not made by the explorer/],
  ['from the future', '#v3.AAAA', /version 3/],
  ['with an unknown target', linkOf({ ...state, setups: [{ target: 'gcn' }] }), /'setups.0.target' is not valid/],
  ['with no source', linkOf({ ...state, sources: [] }), /'sources' is not valid/],
  [
    'with an entry twice',
    linkOf({ ...state, setups: [{ target: 'vc4', settings: { vc4: { pipeline: [...pipeline, ...pipeline] } } }] }),
    /pipeline' is/,
  ],
  ['that is too large', linkOf(' '.repeat(5 << 20)), /no more than 4 MiB/],
])('says what is wrong with a link %s', async (_, link, message) => {
  await expect(decodeLink(link)).rejects.toThrow(message);
});

it('writes no link that it would not read', async () => {
  await expect(encodeLink({ ...state, sources: [{ name: 'a', text: ' '.repeat(5 << 20) }] })).rejects.toThrow(/4 MiB/);
});
