import { isNumeric, scalarCount, withoutArrays, type Bits } from '@tepui/core';
import { Interpreter, type Host } from '../interpreter/index.js';
import type { Shader } from '../ir/shader.js';
import type { Variable, VariableMode } from '../ir/variable.js';
import { encodeFloat, encodeInt } from '../ops/scalars.js';

/** What one run on fixed data gives, for a test to assert values. */
export interface Behaviour {
  /** For each lane, the scalars of each output variable. */
  readonly outputs: readonly (readonly (readonly Bits[])[] | 'discarded')[];
  /** What binding 0 holds at the end. */
  readonly buffer: Uint8Array;
}

/** What a test's runs need besides the shader. */
export interface BehaviourOptions {
  /** For what the interpreter leaves to its host, such as textures and a plug-in's intrinsics. */
  readonly implement?: Host['implement'];
}

const lanes = 16;
const bufferBytes = 256;

/**
 * Runs sixteen lanes, or one workgroup, on made-up data. Inputs are small values that differ by lane. Binding 0 is a
 * buffer of small integers; all other bindings, and the push constants, share a second one.
 */
export function behaviourOf(shader: Shader, { implement }: BehaviourOptions = {}): Behaviour {
  const buffer = Uint8Array.from({ length: bufferBytes }, (_, i) => (i % 4 === 0 ? i + 1 : 0));
  const other = buffer.slice();
  const host: Host = {
    buffer: (_, binding) => (binding === 0 ? buffer : other),
    pushConstants: () => other,
    implement,
  };
  const count = shader.info.workgroupSize?.reduce((product, size) => product * size) ?? lanes;
  const interpreter = new Interpreter(shader, host, { capacity: count, maxSteps: 10_000_000 });
  const variables = (mode: VariableMode) => shader.variables.filter((variable) => variable.mode === mode);
  for (const input of variables('input')) {
    for (let lane = 0; lane < count; lane++) interpreter.write(input, lane, inputScalars(input, lane));
  }
  interpreter.run(count);
  const outputs = Array.from({ length: count }, (_, lane) =>
    interpreter.helpers[lane] ? 'discarded' : variables('output').map((output) => interpreter.read(output, lane)),
  );
  return { outputs, buffer };
}

/** Floats are halves of integers, so that adding and multiplying a few of them is exact in any order. */
function inputScalars({ name, type }: Variable, lane: number): Bits[] {
  const element = withoutArrays(type);
  const seed = name.charCodeAt(0) || 0;
  return Array.from({ length: scalarCount(type) }, (_, i) => {
    const value = ((lane * (seed % 7 || 3) + i * 5 + seed) % 11) - 2;
    if (!isNumeric(element)) return encodeInt(value, 32);
    return element.class === 'float' ? encodeFloat(value / 2, element.bitSize) : encodeInt(value, element.bitSize);
  });
}
