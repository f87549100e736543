import { arrayType, CompileError, isSpecSized, scalarCount, structType } from '@tepui/core';
import type { Bits, BitSize, SpecExpression, Type } from '@tepui/core';
import { definePass, encodeScalar, evaluateSpecExpression, features, intrinsics } from '@tepui/nir';
import { rewriteIntrinsics, type Shader } from '@tepui/nir';
import { refreshDerefs } from '../../shared/refresh-derefs.js';

/** For `specialize`. */
interface SpecializeOptions {
  /** By constant id. Those that are not given keep their defaults. */
  readonly values: Readonly<Partial<Record<number, number | bigint | boolean>>>;
}

const defaults: SpecializeOptions = { values: {} };

/** Fixes every specialization constant, and with them the array lengths and the workgroup size that depend on any. */
export const specialize = definePass({
  name: 'specialize',
  summary: 'Replaces specialization constants by their values.',
  defaults,
  removes: [features.specConstants],
  run(shader, { values }) {
    const specializer = new Specializer(shader, values);
    const resized = specializer.resizeWorkgroup();
    const retyped = specializer.retypeVariables();
    const replaced = rewriteIntrinsics(shader, (b, instr) => {
      if (instr.op !== intrinsics.load_spec_constant) return undefined;
      const bits = specializer.given(instr.data.id, instr.bitSize);
      return bits === undefined ? instr.src(0) : b.constant([bits], instr.bitSize);
    });
    return resized || retyped || replaced;
  },
});

class Specializer {
  constructor(
    private readonly shader: Shader,
    private readonly values: SpecializeOptions['values'],
  ) {}

  given(id: number, bitSize: BitSize): Bits | undefined {
    const value = this.values[id];
    if (value === undefined) return undefined;
    const { type = 'int', name = '' } = this.shader.info.specConstants?.find((constant) => constant.id === id) ?? {};
    if (/^(float|double)/.test(type)) return encodeScalar(value, 'float', bitSize);
    // Either reading of the bits is taken, since SPIR-V's signedness is only a hint.
    const overflows =
      bitSize > 1 && typeof value !== 'boolean' && (value < -(2 ** (bitSize - 1)) || value >= 2 ** bitSize);
    if (overflows || (typeof value === 'number' && !Number.isInteger(value))) {
      const described = `${type} ${name}`.trim();
      throw CompileError.of('invalid', `specialization constant ${id} (${described}) cannot be ${String(value)}`);
    }
    return encodeScalar(bitSize === 1 ? Boolean(value) : value, 'int', bitSize);
  }

  resizeWorkgroup(): boolean {
    const { info } = this.shader;
    if (!info.specWorkgroupSize) return false;
    const [x, y, z] = info.specWorkgroupSize.map((size) => this.positive(size, 'the workgroup size'));
    info.workgroupSize = [x, y, z];
    info.specWorkgroupSize = undefined;
    return true;
  }

  retypeVariables(): boolean {
    const { shader } = this;
    const variables = shader.variables.concat(...shader.functions.map((fn) => fn.params.concat(fn.locals)));
    const sized = variables.filter(({ type }) => isSpecSized(type));
    for (const variable of sized) {
      variable.type = this.type(variable.type);
      // The only initializer that such an array can have is all zeros.
      const zero = variable.initializer?.[0];
      if (zero !== undefined) variable.initializer = Array<Bits>(scalarCount(variable.type)).fill(zero);
    }
    if (sized.length > 0) refreshDerefs(shader, (type) => this.type(type));
    return sized.length > 0;
  }

  private type(type: Type): Type {
    if (!isSpecSized(type)) return type;
    if (type.kind === 'struct') {
      return structType(
        type.name,
        type.fields.map((field) => ({ ...field, type: this.type(field.type) })),
      );
    }
    if (type.kind !== 'array') return type;
    const length = type.specLength ? this.positive(type.specLength, 'an array length') : type.length;
    return arrayType(this.type(type.element), length, type.stride);
  }

  private positive(expression: SpecExpression, what: string): number {
    const value = Number(evaluateSpecExpression(expression, (id, bitSize) => this.given(id, bitSize))) | 0;
    if (value > 0) return value;
    throw CompileError.of('invalid', `after specialization ${what} is ${value}, but must be positive`);
  }
}
