import { Buffer } from 'node:buffer';
import { deflateSync, inflateSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { decodeLink, encodeLink } from './link.js';

const state = {
  sources: [{ name: 'a.glsl', text: '// é 🙂 </script>\r\nvoid main() {}', stage: 'fragment' }],
  target: 'vc4',
  pipeline: [{ id: 0, repeat: [{ id: 1, pass: 'lower-io{modes=input}', off: true }] }],
  selected: 1,
  stage: 'fragment',
};
const linkOf = (content) => `#v1.${deflateSync(JSON.stringify(content)).toString('base64url')}`;

it('reads what it wrote', async () => {
  const link = await encodeLink(state);
  expect(link).toMatch(/^#v1\.[\w-]+$/);
  expect(await decodeLink(link)).toEqual(state);
});

it('keeps a chosen phase, under a key that earlier pages pass over', async () => {
  const link = await encodeLink({ ...state, selected: 'vc4-select' });
  expect(await decodeLink(link)).toEqual({ ...state, selected: 'vc4-select' });
  expect(JSON.parse(inflateSync(Buffer.from(link.slice(4), 'base64url')))).not.toHaveProperty('selected');
});

it('reads a stored link of version 1', async () => {
  expect(
    await decodeLink(
      '#v1.eJxljkEKwjAQRa8S_kohWgVXQb2IugjttATSJGSmVSjdeAtXrj2HF_IIUgU3bj-89_4Ajl0uiWEOA4JtCQZ22Xj20BC6CAyKQj0f6nW_XdW24DK7JPtjPoY-ukq11oXZXA0jNFhsMwnqbJuWgmA8aYjNDU2avtxAI7lE3gX6BF0Fs9LIlMjKb1lrJMsMAx_PlBcuDm2siHcupE6mUKxrGMkdjacpweSpFPqi_yfeEIdN1Q',
    ),
  ).toEqual(state);
});

it.each([
  ['cut short', linkOf(state).slice(0, -9), /damaged.*cut short/],
  ['not base64', '#v1.%%%', /damaged/],
  ['of another page', '#top', /not made by the explorer/],
  ['from the future', '#v2.AAAA', /version 2/],
  ['with an unknown target', linkOf({ ...state, target: 'gcn' }), /'target' is not valid/],
  ['with no source', linkOf({ ...state, sources: [] }), /'sources' is not valid/],
  ['with an entry twice', linkOf({ ...state, pipeline: [...state.pipeline, ...state.pipeline] }), /'pipeline'/],
  ['that is too large', linkOf(' '.repeat(5 << 20)), /no more than 4 MiB/],
])('says what is wrong with a link %s', async (_, link, message) => {
  await expect(decodeLink(link)).rejects.toThrow(message);
});

it('writes no link that it would not read', async () => {
  await expect(encodeLink({ ...state, sources: [{ name: 'a', text: ' '.repeat(5 << 20) }] })).rejects.toThrow(/4 MiB/);
});
