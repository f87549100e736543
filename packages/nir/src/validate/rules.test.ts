import { describe, expect, it } from 'vitest';
import { parseShaders } from '../text/parse.js';

const shaderWith = (body) => `nir 1
shader fragment vulkan
struct $Block {
  values: [0, 4]int {offset=0}
}
var ssbo @block: $Block
var ssbo @bare: float
var uniform @t: sampler2D
var private @image: image2D
var private @own: $Block {sharedBlock}
function @main() {
  %word:32 = undef
  %flag:1 = undef
  %byte:8 = undef
  %pair:32x2 = undef
  %t = deref_var @t
  ${body}
}`;

describe('an instruction that no target could take', () => {
  it.each([
    ['%x:1 = vote_all %word', 'the value of vote_all must be 1x1'],
    ['%x = deref_var @own', 'a private variable cannot be a shared block'],
    ['%x:32 = shuffle %pair, %word', 'the value of shuffle must be 32x1'],
    ['%x:32 = shared_atomic %word, %byte', 'the data of shared_atomic must be 32x1'],
    ['%x:32x2 = load_barycentric_at_sample %pair', 'the sample of load_barycentric_at_sample must be 32x1'],
    ['%x:1 = load_shared %word', 'not a boolean'],
    ['store_shared %flag, %word', 'not a boolean'],
    ['%x:32x5 = load_input %word', 'at most four components'],
    ['%x:8 = ddx %byte', 'ddx is for a float'],
    ['%x:8 = ballot %flag', 'a ballot gives'],
    ['%d = deref_var @block\n%x:32 = deref_array_length %d', 'needs an array in a block'],
    ['%d = deref_var @block\n%x:32 = counter_atomic_deref %d', 'needs a counter'],
    ['%d = deref_var @image\n%x:32 = image_samples %d', 'must be a uniform'],
    ['%x:32x4 = tex texture=%t, coord=%pair', 'tex needs a sampler source'],
    ['%x:32x4 = tex texture=%t, texture=%t, sampler=%t, coord=%pair', 'two texture sources'],
    ['%x:32x4 = txb texture=%t, sampler=%t, coord=%pair, bias=%flag', 'cannot be a boolean'],
    ['%x:32x4 = txd texture=%t, sampler=%t, coord=%pair, ddx=%word, ddy=%pair', 'must have 2 components'],
    ['%x:32x2 = txs texture=%t, projector=%word', 'txs takes no projector source'],
    ['%x:32x5 = txs texture=%t', 'cannot give a 32x5'],
    ['%d = deref_var @bare', 'must be a structure'],
  ])('is refused: %j', (body, message) => {
    expect(() => parseShaders(shaderWith(body))).toThrow(message);
  });

  it('differs only in that from one that is read', () => {
    const body = '%d = deref_var @block\n%a = deref_struct %d, 0\n%x:32 = deref_array_length %a\n%y:1 = vote_all %flag';
    expect(parseShaders(shaderWith(body))).toHaveLength(1);
  });
});

it('refuses a per-vertex input that is no array', () => {
  const text = 'nir 1\nshader geometry vulkan\nvar input @width: float {perVertex}\nfunction @main() {\n}';
  expect(() => parseShaders(text)).toThrow("'width' lacks the array dimensions");
});
