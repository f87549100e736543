import { arrayType, CompileError, locationCount, memberCount, memberType, scalarCount, structType } from '@tepui/core';
import type { Bits, BitSize, SpecExpression, Type } from '@tepui/core';
import { allNumericTypes, isSmallFloat, isSpecSized } from '@tepui/core/unstable';
import { decodeInt, definePass, features, intrinsics, is, rewriteIntrinsics } from '@tepui/nir';
import type { Shader, Variable } from '@tepui/nir';
import { encodeScalar, evaluateSpecExpression } from '@tepui/nir/unstable';
import { ioMemberType, movingIoMembers } from '../../shared/io-blocks.js';
import { refreshDerefs } from '../../shared/refresh-derefs.js';

/** For `specialize`. */
export interface SpecializeOptions {
  /** By constant id, each a number or its bytes, low byte first. Those that are not given keep their defaults. */
  readonly values: Readonly<Partial<Record<number, number | bigint | boolean | Uint8Array>>>;
}

const defaults: SpecializeOptions = { values: {} };
const mostInitialScalars = 2 ** 22;

/** Fixes every specialization constant, and with them the array lengths and the workgroup size that depend on any. */
export const specialize = definePass({
  name: 'specialize',
  summary: 'Replaces specialization constants by their values.',
  defaults,
  looksFor: [(shader) => features.specConstants.presentIn(shader)],
  removes: [features.specConstants],
  run(shader, { values }) {
    if (!features.specConstants.presentIn(shader)) return false;
    const specializer = new Specializer(shader, values);
    specializer.resizeWorkgroup();
    specializer.retypeVariables();
    rewriteIntrinsics(shader, (b, instr) => {
      if (!is(instr, intrinsics.load_spec_constant)) return undefined;
      const bits = specializer.given(instr.data.id, instr.bitSize);
      return bits === undefined ? instr.src(0) : b.constant([bits], instr.bitSize);
    });
    return true;
  },
});

/** Gives the members of a block consecutive locations again, now that specialization has fixed their sizes. */
function closeRanks(members: readonly Variable[]): void {
  const { location: start = 0 } = members[0];
  let next = start;
  for (const member of members) {
    member.location = next;
    next += locationCount(ioMemberType(member));
  }
  for (const member of members) member.blockStride &&= next - start;
}

class Specializer {
  constructor(
    private readonly shader: Shader,
    private readonly values: SpecializeOptions['values'],
  ) {}

  given(id: number, bitSize: BitSize): Bits | undefined {
    const value = this.values[id];
    if (value === undefined) return undefined;
    const { type = 'int', name = '' } = this.shader.info.specConstants?.find((constant) => constant.id === id) ?? {};
    const refusal = (problem: string) =>
      CompileError.of('invalid', `specialization constant ${id} (${`${type} ${name}`.trim()}) ${problem}`);
    if (typeof value === 'object') {
      // A boolean comes as a VkBool32.
      const size = bitSize === 1 ? 4 : bitSize / 8;
      if (value.length !== size) throw refusal(`has ${size} bytes, but is given ${value.length}`);
      const bits = value.reduceRight((high, byte) => (high << 8n) | BigInt(byte), 0n);
      return encodeScalar(bitSize === 1 ? bits !== 0n : bits, 'int', bitSize);
    }
    const numberClass = allNumericTypes().find((candidate) => candidate.name === type)?.class ?? 'int';
    if (numberClass === 'float' || isSmallFloat(numberClass)) return encodeScalar(value, numberClass, bitSize);
    // A value may fit as either signed or unsigned, since SPIR-V's signedness is only a hint.
    const overflows =
      bitSize > 1 && typeof value !== 'boolean' && (value < -(2 ** (bitSize - 1)) || value >= 2 ** bitSize);
    if (overflows || (typeof value === 'number' && !Number.isInteger(value)))
      throw refusal(`cannot be ${String(value)}`);
    return encodeScalar(bitSize === 1 ? Boolean(value) : value, 'int', bitSize);
  }

  resizeWorkgroup(): void {
    const { info } = this.shader;
    if (!info.specWorkgroupSize) return;
    const [x, y, z] = info.specWorkgroupSize.map((size) => this.positive(size, 'the workgroup size'));
    info.workgroupSize = [x, y, z];
    info.specWorkgroupSize = undefined;
  }

  retypeVariables(): void {
    const { shader } = this;
    const moving = movingIoMembers(shader);
    const variables = shader.variables.concat(...shader.functions.map((fn) => fn.params.concat(fn.locals)));
    for (const variable of variables.filter(({ type }) => isSpecSized(type))) {
      variable.initializer &&= this.initializer(variable.type, variable.initializer);
      variable.type = this.type(variable.type);
    }
    moving.forEach(closeRanks);
    refreshDerefs(shader, (type) => this.type(type));
  }

  /** An array whose size is not fixed can only start with all of its elements alike. */
  private initializer(type: Type, scalars: readonly Bits[]): readonly Bits[] {
    if (!isSpecSized(type) || type.kind === 'abstract') return scalars;
    if (type.kind === 'array' && type.specLength) {
      const element = this.initializer(type.element, scalars.slice(0, scalarCount(type.element)));
      const length = element.length * this.positive(type.specLength, 'an array length');
      if (length > mostInitialScalars) {
        throw CompileError.of(
          'limit',
          `after specialization an initializer holds ${length} scalars, but the limit is ${mostInitialScalars}`,
        );
      }
      return Array.from({ length }, (_, i) => element[i % element.length]);
    }
    let end = 0;
    return Array.from({ length: memberCount(type) }, (_, i) => memberType(type, i)).flatMap((member) =>
      this.initializer(member, scalars.slice(end, (end += scalarCount(member)))),
    );
  }

  private type(type: Type): Type {
    if (!isSpecSized(type)) return type;
    if (type.kind === 'struct') {
      return structType(
        type.name,
        type.fields.map((field) => ({ ...field, type: this.type(field.type) })),
      );
    }
    if (type.kind === 'abstract') {
      const parameters = type.parameters.map((parameter): SpecExpression => ({
        kind: 'literal',
        bitSize: parameter.bitSize,
        value: this.evaluate(parameter),
      }));
      return { ...type, parameters };
    }
    if (type.kind !== 'array') return type;
    const length = type.specLength ? this.positive(type.specLength, 'an array length') : type.length;
    return arrayType(this.type(type.element), length, type.stride);
  }

  private evaluate(expression: SpecExpression): Bits {
    return evaluateSpecExpression(expression, (id, bitSize) => this.given(id, bitSize));
  }

  private positive(expression: SpecExpression, what: string): number {
    const bits = this.evaluate(expression);
    const value = Number(decodeInt(bits, expression.bitSize === 64 ? 64 : 32));
    if (value > 0 && value < 2 ** 31) return value;
    throw CompileError.of(
      'invalid',
      `after specialization ${what} is ${value}, but must be ${value > 0 ? 'less than 2^31' : 'positive'}`,
    );
  }
}
