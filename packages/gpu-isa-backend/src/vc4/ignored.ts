import { FloatControls, someInstr, type Shader } from '@tepui/nir';

const asksFor = (shader: Shader, controls: number) => someInstr(shader, (instr) => (instr.controls & controls) !== 0);

const ignorable: Readonly<Record<string, (shader: Shader) => boolean>> = {
  'transform feedback': ({ variables }) => variables.some(({ xfbOffset }) => xfbOffset !== undefined),
  'advanced blend equations': ({ info }) => info.blendEquations !== undefined,
  'interpolation at a centroid or a sample': ({ stage, variables }) =>
    stage === 'fragment' &&
    variables.some(({ sampling, interpolation }) => sampling !== 'center' && interpolation !== 'flat'),
  'a promise to round to nearest': ({ info }) => info.roundsToNearest !== undefined,
  'keeping denormals': (shader) => asksFor(shader, FloatControls.preserveDenormals),
  'keeping NaN and infinity': (shader) => asksFor(shader, FloatControls.preserveInfinity),
};

/** What a shader may ask for and still be of use without: most draws have one sample, and capture nothing. */
export function ignores(shader: Shader): string[] {
  return Object.keys(ignorable).filter((what) => ignorable[what](shader));
}
