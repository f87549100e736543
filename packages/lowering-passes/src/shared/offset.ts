import { constantUint, type Builder, type Value } from '@tepui/nir';

/** A sum of scaled indices, built up one deref at a time, that keeps its constant part apart. */
export class Offset {
  constant = 0;
  private variable: Value | undefined = undefined;
  /** The strides of the indices that are not constant, or-ed together. */
  private strideBits = 0;

  constructor(private readonly b: Builder) {}

  add(index: Value, stride: number): void {
    const known = constantUint(index);
    if (known !== undefined) {
      this.constant = (this.constant + Math.imul(known, stride)) >>> 0;
      return;
    }
    const term = this.b.mulConstant(this.b.convert(index, 'int', 'int', 32), stride);
    this.variable = this.variable ? this.b.iadd(this.variable, term) : term;
    this.strideBits |= stride;
  }

  /** Without the constant part. */
  variablePart(): Value {
    return this.variable ?? this.b.int(0);
  }

  total(extra = 0): Value {
    return this.variable ? this.b.addConstant(this.variable, this.constant + extra) : this.b.int(this.constant + extra);
  }

  /** The largest power of two, up to `limit`, that always divides `total(extra)`. */
  alignment(limit: number, extra = 0): number {
    const bits = this.strideBits | (this.constant + extra) | limit;
    return bits & -bits;
  }
}
