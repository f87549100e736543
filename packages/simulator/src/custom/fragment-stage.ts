import type { StageModes } from '@tepui/core';
import { FragmentBatch, maxColorTargets } from '../raster/batch.js';
import type { FragmentExecutor } from '../raster/executor.js';
import { Texel } from '../texture/texel.js';
import { BasicInvocation, runTogether } from './invocation.js';
import type { Derivatives, InputInterpolation, InvocationRunner, Slot } from './invocation.js';
import { varyingWord } from './vertex-stage.js';

export class FragmentStage implements FragmentExecutor {
  readonly capacity = 256;
  readonly earlyFragmentTests: boolean;
  readonly perSample: boolean;
  colorTargets = 0;
  writesDepth = false;
  batch = new FragmentBatch(0);
  /** The batch's lane at which the running quad starts. */
  first = 0;
  readonly quad = [0, 1, 2, 3].map((lane) => new Fragment(this, lane));

  constructor(
    private readonly run: InvocationRunner,
    { earlyFragmentTests = false, perSample = false }: StageModes = {},
  ) {
    this.earlyFragmentTests = earlyFragmentTests;
    this.perSample = perSample;
  }

  shade(batch: FragmentBatch): void {
    this.batch = batch;
    for (this.first = 0; this.first < batch.count; this.first += 4) runTogether(this.run, this.quad);
  }
}

class Fragment extends BasicInvocation {
  /** What it last asked the derivatives of. */
  private values: readonly number[] = [];
  private readonly scratch = new Texel();

  constructor(
    private readonly owner: FragmentStage,
    lane: number,
  ) {
    super('fragment', lane);
  }

  override get isHelper(): boolean {
    return this.owner.batch.coverage[this.at] === 0;
  }

  read(slot: Slot, component: number, interpolation: InputInterpolation = 'smooth'): number {
    const { at } = this;
    const { batch } = this.owner;
    switch (slot) {
      case 'frag_coord': {
        const { x, y } = batch.position(at);
        return this.bitsOf([batch.x[at] + x, batch.y[at] + y, batch.z[at], batch.inverseW[at]][component]);
      }
      case 'point_coord':
        return this.bitsOf((component === 0 ? batch.linearI : batch.linearJ)[at]);
      case 'front_facing':
        return Number(batch.frontFacing);
      case 'helper_invocation':
        return Number(this.isHelper);
      case 'primitive_id':
        return batch.primitiveId;
      default:
        return this.varying((varyingWord(slot) ?? this.lacks('input', slot)) + component, interpolation);
    }
  }

  override write(slot: Slot, component: number, word: number): void {
    const { owner, scratch } = this;
    if (slot === 'frag_depth') {
      scratch.words[0] = word;
      owner.batch.z[this.at] = scratch.floats[0];
      owner.writesDepth = true;
    } else if (typeof slot === 'number' && slot < maxColorTargets) {
      owner.batch.colors[(4 * slot + component) * owner.capacity + this.at] = word;
      owner.colorTargets |= 1 << slot;
    } else {
      this.lacks('output', slot);
    }
  }

  override discard(): void {
    this.owner.batch.coverage[this.at] = 0;
  }

  override *derivatives(place: number, values: ArrayLike<number>): Generator<number, Derivatives, undefined> {
    const { lane } = this;
    const { quad } = this.owner;
    this.values = Array.prototype.slice.call(values) as number[];
    yield place;
    const across = (axis: number) =>
      this.values.map((_, i) => quad[lane | axis].values[i] - quad[lane & ~axis].values[i]);
    const derivatives = { ddx: across(1), ddy: across(2) };
    // None may go on to its next values before all have read these.
    yield place;
    return derivatives;
  }

  private get at(): number {
    return this.owner.first + this.lane;
  }

  private varying(word: number, interpolation: InputInterpolation): number {
    const { at } = this;
    const { batch } = this.owner;
    const { corners } = batch;
    const { words, floats } = batch.vertices;
    const [at0, at1, at2] = [corners[0] + word, corners[1] + word, corners[2] + word];
    // A value that all vertices share keeps its bits, even if it is infinite.
    if (interpolation === 'flat' || (words[at0] === words[at1] && words[at0] === words[at2])) return words[at0];
    const i = (interpolation === 'smooth' ? batch.perspectiveI : batch.linearI)[at];
    const j = (interpolation === 'smooth' ? batch.perspectiveJ : batch.linearJ)[at];
    return this.bitsOf(floats[at0] + i * (floats[at1] - floats[at0]) + j * (floats[at2] - floats[at0]));
  }

  private bitsOf(value: number): number {
    this.scratch.floats[0] = value;
    return this.scratch.words[0];
  }
}
