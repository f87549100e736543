/** Emits one instruction that is no control flow. Constants and derefs are emitted where they are used. */
import { byIntrinsic, effectOf, FloatControls, type Instr } from '@tepui/nir';
import type { Emitter } from '../function/emitter.js';
import type { Node } from '../module/node.js';
import { emitAlu } from './alu.js';
import { cooperativeIntrinsics } from './cooperative.js';
import { earlySubgroups } from './early-subgroups.js';
import { extensionIntrinsics } from './extensions.js';
import { images } from './images.js';
import { memory } from './memory.js';
import { rayIntrinsics } from './rays.js';
import { emitTex } from './sampling.js';
import { stageIntrinsics, systemValue } from './stages.js';
import { subgroups } from './subgroups.js';
import { verbatimInstructions } from './verbatim.js';

const emitters = byIntrinsic<Emitter, Node>({
  ...memory,
  ...images,
  ...stageIntrinsics,
  ...subgroups,
  ...rayIntrinsics,
  ...cooperativeIntrinsics,
  ...extensionIntrinsics,
  ...verbatimInstructions,
});

export function emitInstr(e: Emitter, instr: Instr): void {
  e.context.location = instr.location;
  if (instr.kind === 'alu') {
    e.controls = instr.controls;
    e.define(instr, emitAlu(e, instr));
    e.controls = 0;
  } else if (instr.kind === 'tex') {
    const texel = emitTex(e, instr);
    if (instr.controls & FloatControls.mediump && texel.op.startsWith('Image'))
      e.module.decorate(texel, 'RelaxedPrecision');
    e.define(instr, texel);
  } else if (instr.kind === 'intrinsic') {
    const { op } = instr;
    const node = op.systemValue
      ? systemValue(e, op.systemValue)
      : (earlySubgroups.get(op)?.(e, instr) ?? emitters.get(op)?.(e, instr) ?? e.context.unsupported(`'${op.name}'`));
    if (instr.components > 0) e.define(instr, node);
    // A volatile load is made even if nothing uses it.
    if (instr.components > 0 && effectOf(instr) === 'writes') e.module.keep(node);
  }
}
