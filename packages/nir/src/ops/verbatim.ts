/** The intrinsics whose operands are listed by an index, since they differ from one instruction to the next. */
import { passThrough } from '../ir/verbatim.js';
import { defineIntrinsic } from './intrinsic-op.js';

/**
 * The index `operands` has a word for each operand. A number is a literal. Each of these takes so many sources:
 *
 * - `float`, `int`, `uint` and `bool` are a value of that class.
 * - `pointer` is a deref, `object` what it holds, and `image` the image there without its sampler.
 * - `sampled` is an image with a sampler, and `texel` a pointer into an image, at a coordinate and a sample.
 * - `result` is no operand, but the deref to store a result to that is no scalar or vector.
 */
// prettier-ignore
export const operandSources: ReadonlyMap<string, readonly ('value' | 'deref')[]> = new Map([
  ['float', ['value']], ['int', ['value']], ['uint', ['value']], ['bool', ['value']],
  ['pointer', ['deref']], ['object', ['deref']], ['image', ['deref']], ['result', ['deref']],
  ['sampled', ['deref', 'deref']], ['texel', ['deref', 'value', 'value']],
]);

export const operandWords = ({ operands }: { readonly operands: string }): string[] => operands.match(/\S+/g) ?? [];

const sources = ['operands...'] as const;
const instruction = { instructionSet: '', opcode: 'Nop', operands: '', access: 0 };

export const verbatimIntrinsics = {
  /** One SPIR-V instruction, by its name or number. `Nop` only keeps the variables that it names as they are. */
  spirv_instruction: defineIntrinsic('spirv_instruction', {
    sources,
    indices: instruction,
    effect: 'writes',
    convergent: true,
    needs: passThrough,
  }),
  /** The same, for one that gives a scalar or a vector of the class `type`. */
  spirv_value: defineIntrinsic('spirv_value', {
    sources,
    result: [0, 0],
    indices: { ...instruction, type: 'float', pure: false as boolean },
    effect: ({ data }) => (data.pure ? 'pure' : 'writes'),
    convergent: true,
    needs: passThrough,
  }),
  /** Prints `text`, a format as for C's `printf`. `operands` has the class of each value. Helpers print nothing. */
  debug_printf: defineIntrinsic('debug_printf', { sources, indices: { text: '', operands: '' }, effect: 'writes' }),
};
