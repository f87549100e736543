/**
 * The entries and exits of shaders that run in groups. Such a shader starts with all lanes active, and its own code
 * skips those that have no work. So the registers that the next shader starts with are kept in every lane.
 */
import { intrinsics, is, type IntrinsicInstr } from '@tepui/nir';
import type { Operand } from '../../machine/index.js';
import type { Selection } from '../select/selection.js';
import { exec } from '../ssa/program.js';
import type { Entry, Exit } from './stage.js';
import { VertexFetch, type VertexBuffer } from './vertex-fetch.js';

/** The start of a wave's first shader. */
export class FirstEntry implements Entry {
  readonly mayHaveNoLanes: boolean = false;
  readonly vertexBuffers: VertexBuffer[] = [];
  private fetch: VertexFetch | undefined = undefined;

  activate({ b }: Selection): void {
    b.control(b.masks.move, exec, b.constant(-1));
  }

  begin(s: Selection): void {
    if (s.shader.stage === 'vertex') this.fetch = new VertexFetch(s, this.vertexBuffers);
  }

  read(_: Selection, instr: IntrinsicInstr): readonly Operand[] | undefined {
    return is(instr, intrinsics.load_input) ? this.fetch?.load(instr) : undefined;
  }
}

export const secondEntry: Entry = { mayHaveNoLanes: false };

/** For a shader that has stored all of its outputs to memory itself. */
export const plainExit: Exit<undefined> = { end: () => undefined };
