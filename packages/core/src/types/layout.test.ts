import { describe, expect, it } from 'vitest';
import { arrayType, explicitSize, layOut, memberOffset, memberStride, memberType } from '../index.js';
import { numericType, structType, typeName } from '../index.js';
import { sameType } from './query.js';

const float = numericType('float');
const vec = (rows) => numericType('float', rows);
const struct = (...types) =>
  structType(
    'S',
    types.map((type, i) => ({ name: `f${i}`, type })),
  );
const offsets = ({ type }) => type.fields.map(({ offset }) => offset);

describe('layOut', () => {
  const mixed = struct(
    float,
    vec(3),
    float,
    arrayType(float, 2),
    struct(vec(2)),
    numericType('bool'),
    numericType('double', 3),
  );

  it.each([
    ['std140', [0, 16, 28, 32, 64, 80, 96], 128],
    ['std430', [0, 16, 28, 32, 40, 48, 64], 96],
    ['scalar', [0, 4, 16, 20, 28, 36, 40], 64],
  ])('places fields as %s does', (packing, expected, size) => {
    expect(offsets(layOut(mixed, packing))).toEqual(expected);
    expect(layOut(mixed, packing).size).toBe(size);
  });

  it('steps through a row-major matrix by rows', () => {
    const { type, size } = layOut(numericType('float', 3, 2), 'std430', true);
    expect([size, explicitSize(type)]).toEqual([24, 24]);
    expect(memberOffset(type, 1)).toBe(4);
    expect(memberStride(memberType(type))).toBe(8);
  });

  it("lets a field's own qualifiers win", () => {
    const fields = [
      { name: 'a', type: float, offset: 8 },
      { name: 'b', type: float, align: 64 },
      { name: 'c', type: numericType('float', 2, 4), rowMajor: false },
    ];
    const layout = layOut(structType('S', fields), 'std430', true);
    expect(offsets(layout)).toEqual([8, 64, 72]);
    expect(layout.type.fields[2].type.rowMajor).toBe(false);
  });

  it('forgets an earlier layout, and keeps the type the same', () => {
    const padded = layOut(mixed, 'std140').type;
    expect(layOut(padded, 'scalar')).toEqual(layOut(mixed, 'scalar'));
    expect(sameType(padded, mixed)).toBe(true);
  });
});

it('spells types as GLSL does', () => {
  const image = {
    kind: 'image',
    usage: 'combined',
    dim: '2d',
    arrayed: true,
    multisampled: true,
    shadow: false,
    texel: 'uint',
  };
  expect([arrayType(arrayType(numericType('double', 3, 2), 4), 0), image].map(typeName)).toEqual([
    'dmat2x3[][4]',
    'usampler2DMSArray',
  ]);
});
