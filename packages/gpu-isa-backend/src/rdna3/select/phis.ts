/** Chooses the register file of each phi, and makes its sources fit. */
import { alu, phiBlock, phiSourceFrom, type Block as NirBlock, type PhiInstr, type Value } from '@tepui/nir';
import { ABSENT, Cfg, isValue, Kind, type Operand } from '../../machine/index.js';
import { packed } from '../../machine/lists.js';
import { op } from '../isa/index.js';
import type { Instr } from '../ssa/instr.js';
import { SGPR, Tag, VGPR, type Block } from '../ssa/program.js';
import { wordCount, type Selection } from './selection.js';

/** A way that lanes reach a merge. */
export interface Edge {
  readonly from: NirBlock;
  readonly block: Block;
  /** An earlier place at which the sources can be copied, so that `block` may stay empty. */
  readonly early?: { readonly block: Block; readonly marker: Instr };
}

/** `together`: the wave takes one edge. `byCondition`: the lanes set in a mask take the first of two. */
export type Arrival = 'together' | 'apart' | { readonly byCondition: Operand };

/** As a rule the sources are in the order of the edges. A search for each would be slow where a loop has many breaks. */
function sourceWords(s: Selection, phi: PhiInstr, { from }: Edge, index: number): readonly Operand[] {
  const source = index < phi.srcCount && phiBlock(phi, index) === from ? phi.src(index) : phiSourceFrom(phi, from);
  return !source || source.kind === 'undef' ? Array<Operand>(wordCount(phi)).fill(ABSENT) : s.words(source);
}

function addPhi(s: Selection, block: Block, file: number, isBoolean: boolean): Instr {
  const { program } = s.b;
  const phi = program.generic(Kind.phi, [isBoolean && file === SGPR ? program.newMask() : program.newValue(file)], []);
  block.phis.push(phi);
  return phi;
}

/** In a VGPR, a boolean is 0 or 1. */
function vectorSource(s: Selection, word: Operand, isBoolean: boolean, edge: Edge): Operand {
  const { b } = s;
  if (word === ABSENT || !b.isScalar(word) || (!isValue(word) && !edge.early && !isBoolean)) return word;
  return b.within(edge.early?.block ?? edge.block, edge.early?.marker, () => {
    if (!isBoolean) return b.copy(word, VGPR);
    return isValue(word) ? b.alu(op.v_cndmask_b32, b.zero, b.constant(1), word) : b.constant(+(word !== b.zero));
  });
}

const fromVector = ({ b }: Selection, value: Operand, isBoolean: boolean): Operand =>
  isBoolean ? b.alu(op.v_cmp_ne_u32, b.zero, value) : value;

/** Selects the phis of the current block, whose logical predecessors are `edges`. */
export function selectMergePhis(s: Selection, nirBlock: NirBlock, edges: readonly Edge[], arrival: Arrival): void {
  const { b, booleans } = s;
  const merge = (words: Operand[], isBoolean: boolean): Operand => {
    const defined = words.filter((word) => word !== ABSENT);
    if (defined.length === 0) return b.zero;
    // A scalar from a loop that lanes leave apart has another value in each iteration.
    const stays = arrival !== 'apart' || !isValue(defined[0]) || !b.isScalar(defined[0]);
    if (stays && words.every((word) => word === words[0])) return words[0];
    if (isBoolean && typeof arrival === 'object') {
      return defined.length === 1 ? defined[0] : booleans.selectBoolean(arrival.byCondition, words[0], words[1]);
    }
    if (arrival === 'together' && defined.every((word) => b.isScalar(word))) {
      const phi = addPhi(s, b.block, SGPR, isBoolean);
      const byBlock = new Map(edges.map(({ block }, i) => [block, words[i]]));
      phi.uses = packed(b.block.predecessors[Cfg.linear].map((block) => byBlock.get(block) ?? ABSENT));
      if (isBoolean && words.every((word) => booleans.isUniform(word))) b.program.tags[phi.defs[0]] |= Tag.uniform;
      return phi.defs[0];
    }
    const phi = addPhi(s, b.block, VGPR, isBoolean);
    phi.uses = packed(words.map((word, i) => vectorSource(s, word, isBoolean, edges[i])));
    return fromVector(s, phi.defs[0], isBoolean);
  };
  for (const phi of nirBlock.phis()) {
    const sources = edges.map((edge, index) => sourceWords(s, phi, edge, index));
    s.define(
      phi,
      sources[0].map((_, i) =>
        merge(
          sources.map((words) => words[i]),
          phi.bitSize === 1,
        ),
      ),
    );
  }
}

/** Whether a uniform value is likely to be computed in a VGPR. A wrong guess only costs a copy. */
function isLikelyVector(value: Value, depth: number): boolean {
  if (value.kind === 'tex') return true;
  if (value.kind !== 'alu' && value.kind !== 'phi') return false;
  if (value.kind === 'alu' && value.op !== alu.mov && value.op.result.type === 'float') return true;
  return depth > 0 && value.sources().some((source) => source.bitSize > 1 && isLikelyVector(source, depth - 1));
}

/**
 * Starts the phis of a loop's header, the current block. Returns the function that completes them, given the edges in
 * the order of the header's logical predecessors.
 *
 * @param apart Whether lanes take different back edges, which the linear graph does not have.
 */
export function selectHeaderPhis(
  s: Selection,
  nirBlock: NirBlock,
  entry: Edge,
  apart: boolean,
): (edges: readonly Edge[]) => void {
  const { b } = s;
  const header = b.block;
  const started = nirBlock.phis().map((phi) => {
    const isBoolean = phi.bitSize === 1;
    const isScalar = (word: Operand): boolean =>
      !apart && (isBoolean || (!s.divergence.isDivergent(phi) && b.isScalar(word) && !isLikelyVector(phi, 3)));
    const instrs = sourceWords(s, phi, entry, 0).map((word) =>
      addPhi(s, header, isScalar(word) ? SGPR : VGPR, isBoolean),
    );
    s.define(
      phi,
      instrs.map(({ defs }) => fromVector(s, defs[0], isBoolean && apart)),
    );
    return { phi, instrs };
  });
  return (edges) => {
    for (const { phi, instrs } of started) {
      const sources = edges.map((edge, index) => sourceWords(s, phi, edge, index));
      instrs.forEach((instr, i) => {
        const uses = edges.map((edge, e) =>
          b.isScalar(instr.defs[0])
            ? b.within(edge.block, undefined, () => b.toScalar(sources[e][i]))
            : vectorSource(s, sources[e][i], phi.bitSize === 1, edge),
        );
        instr.uses = packed(uses);
      });
    }
  };
}
