import { Pipeline } from '@tepui/core';
import { alu, definePass, nirIr, opcodeFeature } from '@tepui/nir';
import { expect, it } from 'vitest';
import { lowerInt64 } from './lower-int64.js';

const selects = opcodeFeature(alu.bcsel);
const ends = { frontEnd: { name: 'test', ir: nirIr, mayProduce: () => false } };
const pass = (name, claims) => definePass({ name, summary: 'Only makes claims.', ...claims, run: () => false })();
const [removing, rejecting] = [pass('removing', { removes: [selects] }), pass('rejecting', { rejects: [selects] })];

it('must come before a pass that removes selects, since it makes them', () => {
  expect(() => new Pipeline([lowerInt64(), removing, rejecting], ends)).not.toThrow();
  expect(() => new Pipeline([removing, lowerInt64(), rejecting], ends)).toThrow(/bcsel/);
});
