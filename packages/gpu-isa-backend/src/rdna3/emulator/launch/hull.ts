/** Runs the hull stage: a vertex shader and a tessellation control shader, merged. */
import { controlPointIds, hullConfig, hullRsrc1, hullRsrc2, ldsGranule, Message } from '../../isa/index.js';
import { packWord, readField, waveInfo } from '../../isa/index.js';
import { stop } from '../error.js';
import { poison, type Machine, type Stage, type Wave } from '../wave.js';
import { firstUserSgpr, maxGroupVertices, setVgprs, shareOf, WaveGroup } from './group.js';
import { userSgprs, type ShaderState } from './shader.js';

/** The registers that a driver writes for the hull stage. */
export interface HullState extends ShaderState {
  /** The address that s[0:1] starts with, as two words. */
  readonly ringTable: readonly [low: number, high: number];
  /** `VGT_LS_HS_CONFIG`. */
  readonly config: number;
}

/** The patches of one group. */
export interface PatchGroup {
  /** Of each patch in turn. */
  readonly vertexIds: ArrayLike<number>;
  readonly instanceId: number;
  readonly firstPatchId: number;
  /** In bytes: where the group's data goes in the ring of patches, and in that of factors. */
  readonly patchOffset: number;
  readonly factorOffset: number;
}

/** Runs a hull shader, a group of patches at a time. */
export class HullShader {
  private readonly groups: (WaveGroup | undefined)[] = [];
  private announced: 0 | 1 | undefined = undefined;
  private readonly stage: Stage = {
    export: () => stop('a hull wave cannot export'),
    message: (message, m0) => {
      if (message !== Message.tessFactors) stop('this wave cannot send that message');
      if (this.announced !== undefined) stop('a group announces its factors only once');
      this.announced = m0 & 1 ? 1 : 0;
    },
  };

  constructor(
    private readonly machine: Machine,
    private readonly state: HullState,
  ) {}

  /** Returns the value of all the group's tessellation factors, if it sent that as a message and not through the ring. */
  run(group: PatchGroup): 0 | 1 | undefined {
    const { machine, state } = this;
    const patches = group.vertexIds.length / this.config('inputVertices');
    const lanes = Math.max(group.vertexIds.length, patches * this.config('outputVertices'));
    if (!Number.isInteger(patches) || patches > this.config('patches'))
      stop(`${group.vertexIds.length} vertices are no group of patches that VGT_LS_HS_CONFIG allows`);
    if (lanes > maxGroupVertices) stop(`a group has at most ${maxGroupVertices} lanes, not ${lanes}`);
    const shape = {
      waveCount: Math.ceil(lanes / state.program.waveSize),
      ldsBytes: ldsGranule * readField([state.rsrc2], hullRsrc2.ldsSize),
      spansUnits: readField([state.program.rsrc1], hullRsrc1.wgpMode) === 1,
    };
    this.announced = undefined;
    const waves = (this.groups[shape.waveCount] ??= new WaveGroup(machine, state, shape, () => this.stage));
    waves.run((wave, index) => this.setInputs(wave, index, group, patches));
    return this.announced;
  }

  private config(name: keyof typeof hullConfig): number {
    return readField([this.state.config], hullConfig[name]);
  }

  private setInputs(wave: Wave, index: number, group: PatchGroup, patches: number): void {
    const { vertexIds, instanceId, firstPatchId, patchOffset, factorOffset } = group;
    const size = this.config('outputVertices');
    const [vertices, primitives] = [vertexIds.length, patches * size].map((count) => shareOf(wave, index, count));
    const counts = (poison & ~0xffff) | packWord(waveInfo, { vertices, primitives });
    wave.scalars.set([...this.state.ringTable, patchOffset, counts, factorOffset, (poison & ~7) | index]);
    wave.scalars.set(userSgprs(this.state, true), firstUserSgpr);

    const first = index * wave.size;
    for (let lane = 0; lane < primitives; lane++) {
      const [patch, invocation] = [Math.floor((first + lane) / size), (first + lane) % size];
      setVgprs(wave, lane, 0, [
        firstPatchId + patch,
        (poison & ~0xffff) | packWord(controlPointIds, { patch, invocation }),
      ]);
    }
    const enabled = 1 + readField([this.state.program.rsrc1], hullRsrc1.lsVgprCount);
    for (let lane = 0; lane < vertices; lane++) {
      setVgprs(wave, lane, 2, [vertexIds[first + lane], undefined, undefined, instanceId].slice(0, enabled));
    }
  }
}
