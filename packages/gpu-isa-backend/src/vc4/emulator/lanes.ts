/** A QPU works on this many vertices or pixels at once. */
export const laneCount = 16;
export const allLanes = 0xffff;

/** One register: a word in each lane, seen as integers or as floats. */
export class Row {
  readonly ints = new Int32Array(laneCount);
  readonly floats = new Float32Array(this.ints.buffer);

  /** @internal */
  copy({ ints }: Row, lanes = allLanes): void {
    const own = this.ints;
    if (lanes === allLanes) for (let i = 0; i < laneCount; i++) own[i] = ints[i];
    else for (let i = 0; i < laneCount; i++) if ((lanes >> i) & 1) own[i] = ints[i];
  }

  /** Gives every lane these bits. */
  fill(word: number): this {
    for (let i = 0; i < laneCount; i++) this.ints[i] = word;
    return this;
  }
}

export const rows = (length: number): Row[] => Array.from({ length }, () => new Row());

/** The code broke a rule of the hardware, or used a part of it that is not emulated. */
export class EmulationError extends Error {
  override readonly name = 'EmulationError';
}
