/** Messages to the sampler. The host filters; here the parameters are found, and derivatives taken across each quad. */
import { IllegalCode } from '../isa/instruction.js';
import { gatherShift, longestSamplerMessage, offsetShifts, samplerMessages, samplerModes } from '../isa/messages.js';
import type { SamplerMessageName } from '../isa/messages.js';
import type { SamplerRequest } from './host.js';
import { spacing, type Message } from './message.js';
import type { Step } from './state.js';

const takesIntegers: readonly string[] = ['ld', 'ld2dms', 'resinfo'];

/** The array of a request, and the index in it, that each parameter goes to. */
function placesIn({ coordinate, ddx, ddy, offset, scalars }: SamplerRequest) {
  const places = new Map<string, [Float64Array | Int32Array, number]>();
  const add = (array: Float64Array | Int32Array, names: string) =>
    names.split(' ').forEach((name, i) => places.set(name, [array, i]));
  add(coordinate, 'u v r ai');
  add(ddx, 'dudx dvdx drdx');
  add(ddy, 'dudy dvdy drdy');
  add(offset, 'offu offv');
  add(scalars, 'lod bias ref si');
  return places;
}

export function samplerStep(message: Message): Step {
  const names = Object.keys(samplerMessages) as SamplerMessageName[];
  const name = names.find((each) => samplerMessages[each].code === message.field('samplerMessage'));
  const mode = samplerModes.at(message.field('samplerMode'));
  const layout = name && samplerMessages[name][mode === '4x2' ? 'vec4' : 'scalar'];
  if (!name || !mode || !layout) throw new IllegalCode('the sampler has no such message');
  const given = mode === '4x2' ? 4 * message.bodyLength : Math.floor((8 * message.bodyLength) / mode);
  const hasHeader = message.field('header') === 1;
  message.requireShape(mode, given, 4);
  message.require(message.field('length') <= longestSamplerMessage, 'the message is too long for the sampler');
  message.require(mode !== 16 || name !== 'sample_d', 'there are no gradients in SIMD16');
  message.require(hasHeader || !/^(gather|sampleinfo)/.test(name), 'the message needs a header');

  const [coordinate, ddx, ddy, scalars] = [4, 3, 3, 4].map((length) => new Float64Array(length));
  const [surface, sampler, offset] = [message.field('surface'), message.field('sampler'), new Int32Array(3)];
  const request: SamplerRequest = {
    message: name,
    surface,
    sampler,
    coordinate,
    ddx,
    ddy,
    offset,
    scalars,
    component: 0,
  };
  const places = placesIn(request);
  const { count, step, wordOf } = spacing(mode);
  const parameters = layout.slice(0, given).flatMap((parameter, i) => {
    const [into, index] = places.get(parameter) ?? [];
    const isInteger = into === offset || takesIntegers.includes(name);
    return into && index !== undefined ? [{ into, index, isInteger, word: message.body + wordOf(i) }] : [];
  });
  // The messages that cannot serve vertices are those that look across a quad.
  const differenced = samplerMessages[name].vec4
    ? []
    : parameters.filter(({ into, index }) => into === coordinate && index < 3);
  const resultWords = [0, 1, 2, 3].map((i) => message.response + wordOf(i));
  const texels = new Int32Array(4 * count);

  return (thread) => {
    const { words, floats, host } = thread;
    const channels = message.enabled(thread);
    const control = hasHeader ? words[message.header + 2] : 0;
    message.require((control & 0xf000) === 0, "a header's mask of channels is not modelled");
    for (let axis = 0; axis < 3; axis++) offset[axis] = (control << (28 - offsetShifts[axis])) >> 28;
    request.component = (control >> gatherShift) & 3;
    for (let i = 0, c = 0; i < count; i++, c += step) {
      if (((channels >> c) & ((1 << step) - 1)) === 0) continue;
      for (const { into, index, isInteger, word } of parameters)
        into[index] = isInteger ? words[word + c] : floats[word + c];
      for (const { index, word } of differenced) {
        const corner = word + (c & ~3);
        ddx[index] = floats[corner + 1] - floats[corner];
        ddy[index] = floats[corner + 2] - floats[corner];
      }
      const texel = host.sample(request);
      for (let k = 0; k < 4; k++) texels[4 * i + k] = texel[k];
    }
    for (let i = 0, c = 0; i < count; i++, c += step)
      for (let k = 0; k < 4; k++)
        if ((channels >> (step === 4 ? c + k : c)) & 1) words[resultWords[k] + c] = texels[4 * i + k];
  };
}
