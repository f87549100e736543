/** The part of a launch that does not depend on the stage. */
import { CompileError, type Stage } from '@tepui/core';
import type { CommonLaunch, Launch } from './abi.js';
import type { Chip } from './chip.js';
import type { ArgumentLayout } from './select/arguments.js';
import type { Selected } from './select/select.js';

/** What all the shaders of a program have in common. */
export type Bindings = Pick<CommonLaunch, 'descriptors' | 'pushConstantBytes' | 'addressHigh'>;

/** What one wave takes. */
export interface Needs {
  readonly layout: ArgumentLayout;
  readonly vgprs: number;
  readonly scratchBytesPerLane: number;
}

export function checkScratch(stage: Stage, bytesPerLane: number, chip: Chip): void {
  const most = chip.limits.scratchBytesPerWave / chip.waveSize;
  if (bytesPerLane <= most) return;
  const need = `the ${stage} shader needs ${bytesPerLane} bytes of scratch memory for each invocation`;
  throw CompileError.of('unsupported', `${need}, but RDNA3 has at most ${most}`);
}

export function describeLaunch(selected: Selected, bindings: Bindings, needs: Needs, chip: Chip): Launch {
  const { descriptors, pushConstantBytes, addressHigh } = bindings;
  const { layout, vgprs, scratchBytesPerLane } = needs;
  return selected.describe({
    common: {
      waveSize: chip.waveSize,
      userSgprs: layout.userSgprs,
      descriptors,
      pushConstantBytes,
      addressHigh,
      vgprs,
      scratchBytesPerLane,
    },
    rsrc1: {
      vgprs: Math.ceil(vgprs / chip.vgprGranule) - 1,
      ...selected.floatMode,
      dx10Clamp: 1,
      memOrdered: 1,
    },
    rsrc2: { scratch: +(scratchBytesPerLane > 0), userSgprs: layout.userSgprCount },
    layout,
  });
}
