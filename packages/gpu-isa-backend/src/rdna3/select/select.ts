/** Instruction selection: from lowered NIR to machine SSA. */
import { byIntrinsic, type Instr } from '@tepui/nir';
import { ABSENT, Effect } from '../../machine/index.js';
import { defaultAddressHigh, type Launch, type Rdna3Options } from '../abi.js';
import { ownIntrinsics } from '../lower/intrinsics.js';
import type { Program } from '../ssa/program.js';
import { pseudo, type FloatMode } from '../ssa/pseudo.js';
import type { Entry, HardwareStage, LaunchBasis } from '../stages/stage.js';
import { selectAlu } from './alu.js';
import { Arguments } from './arguments.js';
import { Booleans } from './booleans.js';
import { Builder, type Operands } from './builder.js';
import { constantSelectors } from './constants.js';
import { ControlFlow } from './control-flow.js';
import { checkDescriptorUses } from './descriptor-uses.js';
import { floatModeOf } from './float-mode.js';
import { groupSelectors } from './groups.js';
import { imageSelectors } from './images.js';
import { memorySelectors } from './memory.js';
import { orderingSelectors } from './ordering.js';
import { storeOutput } from './outputs.js';
import { quadSelectors } from './quads.js';
import { Selection, type Selector } from './selection.js';
import { subgroupSelectors } from './subgroups.js';
import { selectTexture } from './textures.js';

/** The intrinsics that are alike in every stage. */
const selectors = byIntrinsic<Selection, ReturnType<Selector>, typeof ownIntrinsics>(
  {
    ...memorySelectors,
    ...constantSelectors,
    ...imageSelectors,
    ...subgroupSelectors,
    ...quadSelectors,
    ...orderingSelectors,
    ...groupSelectors,
    store_output: storeOutput,
  },
  ownIntrinsics,
);

/** What selection leaves besides the code. */
export interface Selected {
  readonly args: Arguments;
  /** The most scratch memory that the variables of any of the shaders take, for each lane. */
  readonly scratchSize: number;
  /** That of the first shader. Each later one sets its own, if that differs. */
  readonly floatMode: FloatMode;
  readonly describe: (basis: LaunchBasis) => Launch;
}

/**
 * Fills `program` with the code of a stage's shaders.
 * @param setCount How many descriptor sets they may use.
 */
export function select(program: Program, stage: HardwareStage, options: Rdna3Options, setCount: number): Selected {
  const b = new Builder(program);
  const args = new Arguments(b, stage.userSgprs, setCount, options.addressHigh ?? defaultAddressHigh);
  const wave = { b, booleans: new Booleans(b), args };
  let scratchSize = 0;
  const modes: FloatMode[] = [];
  const describe = stage.select((shader, entry, exit) => {
    const s = new Selection(shader, options, wave);
    scratchSize = Math.max(scratchSize, shader.info.scratchSize ?? 0);
    const mode = floatModeOf(s);
    const earlier = modes.at(-1);
    if (earlier && String(Object.values(earlier)) !== String(Object.values(mode)))
      b.emit(pseudo.setFloatMode, [], [], mode, Effect.barrier);
    modes.push(mode);
    const flow = new ControlFlow(s, (instr) => {
      const words = selectInstr(s, entry, instr);
      if (words !== undefined) s.define(instr, words);
    });
    entry.activate?.(s);
    if (entry.mayHaveNoLanes) b.control(pseudo.endIfNoLanes, ABSENT);
    entry.begin?.(s);
    flow.selectBody();
    return exit.end(s);
  });
  return { args, scratchSize, floatMode: modes[0], describe };
}

/** Returns the words of the result, if there is one. */
function selectInstr(s: Selection, entry: Entry, instr: Instr): Operands | undefined {
  if (instr.kind === 'alu') return selectAlu(s, instr);
  // Constants are operands. A deref is left over from lowering, and has no use.
  if (instr.kind !== 'tex' && instr.kind !== 'intrinsic') return undefined;
  checkDescriptorUses(s, instr);
  if (instr.kind === 'tex') return selectTexture(s, instr);
  const selector = selectors.get(instr.op);
  if (selector) return selector(s, instr);
  const input = entry.read?.(s, instr);
  if (!input) throw s.unsupported(`the intrinsic '${instr.op.name}'`, instr, 'a pass must lower it first');
  return input;
}
