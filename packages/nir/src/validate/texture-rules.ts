/** What a texture instruction's sources and result must be like. */
import { coordinateCount } from '@tepui/core';
import type { TexInstr } from '../ir/instr.js';
import type { TexOp, TexSource } from '../ops/texture.js';
import { shapeText, type Complaint } from './complaint.js';
import { checkSourceKind } from './intrinsic-rules.js';

type Signature = readonly [needs: readonly TexSource[], mayHave: readonly TexSource[]];

const sampling = (...needs: TexSource[]): Signature => [
  ['sampler', 'coord', ...needs],
  ['projector', 'comparator', 'offset', 'bias', 'lod', 'min_lod'],
];

/** Besides `texture`, which all need. */
const signatures: Readonly<Record<TexOp, Signature>> = {
  tex: sampling(),
  txb: sampling('bias'),
  txl: sampling('lod'),
  txd: sampling('ddx', 'ddy'),
  tg4: sampling(),
  lod: [['sampler', 'coord'], []],
  txf: [['coord'], ['sampler', 'offset', 'lod']],
  txf_ms: [
    ['coord', 'sample'],
    ['sampler', 'offset'],
  ],
  txs: [[], ['sampler', 'lod']],
  query_levels: [[], ['sampler']],
  texture_samples: [[], ['sampler']],
};

export function checkTex(instr: TexInstr): Complaint {
  const { op, data, components } = instr;
  if (data.sources.length !== instr.srcCount || components === 0) return `malformed ${op}`;
  if (instr.bitSize === 1 || data.type === 'bool' || components > (data.sparse ? 5 : 4)) {
    return `${op} cannot give a ${shapeText(instr)} ${data.type} result`;
  }
  if (op !== 'tg4' && data.gatherOffsets.length > 0) return `${op} takes no gather offsets`;
  const [needs, mayHave] = signatures[op];
  const missing = ['texture' as const, ...needs].find((name) => !data.sources.includes(name));
  if (missing) return `${op} needs a ${missing} source`;
  for (const [index, name] of data.sources.entries()) {
    if (data.sources.indexOf(name) < index) return `${op} has two ${name} sources`;
    if (name !== 'texture' && !needs.includes(name) && !mayHave.includes(name)) return `${op} takes no ${name} source`;
    const complaint = checkSourceKind(op, name, instr.src(index)) ?? checkShape(instr, name, index);
    if (complaint) return complaint;
  }
  return undefined;
}

function checkShape(instr: TexInstr, name: TexSource, index: number): Complaint {
  if (name === 'texture' || name === 'sampler') return undefined;
  const { op, data } = instr;
  const { bitSize, components } = instr.src(index);
  if (bitSize === 1) return `the ${name} of ${op} cannot be a boolean`;
  const isSpatial = name === 'coord' || name === 'offset' || name === 'ddx' || name === 'ddy';
  const layers = name === 'coord' && data.arrayed && op !== 'lod' ? 1 : 0;
  const wanted = isSpatial ? coordinateCount(data.dim) + layers : 1;
  // Lowering may have turned a cube's direction and layer into two coordinates and a face, with gradients to match.
  const isLowered = isSpatial && data.dim === 'cube' && components === (name === 'coord' ? 3 : 2);
  return components === wanted || isLowered ? undefined : `the ${name} of this ${op} must have ${wanted} components`;
}
