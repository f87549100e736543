import { FloatControls, someInstr, type Shader } from '@tepui/nir';

const ignorable: Readonly<Record<string, (shader: Shader) => boolean>> = {
  'advanced blend equations': ({ info }) => info.blendEquations !== undefined,
  'keeping denormals': (shader) =>
    someInstr(shader, ({ controls }) => (controls & FloatControls.preserveDenormals) !== 0),
};

/** What a shader may ask for and still be of use without. */
export const ignores = (shader: Shader): string[] => Object.keys(ignorable).filter((what) => ignorable[what](shader));
