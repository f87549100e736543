import { expect, it } from 'vitest';
import { builtinFunctionNames, builtinOverloads } from '../builtins/functions/index.js';
import { builtinVariables } from '../builtins/variables.js';
import { extensionNames, withImplied } from './extensions.js';
import { features } from './features.js';
import { keywords } from './keywords.js';
import { layoutNames } from './layout-names.js';

/** Why an extension needs no row of its own. */
const withoutRows = {
  'the checker asks for it by name': 'ARB_compatibility EXT_debug_printf',
  'it allows what we always allow': `
    ARB_draw_buffers EXT_draw_buffers ARB_shading_language_include GOOGLE_include_directive
    GOOGLE_cpp_style_line_directive`,
  'it only restates what holds': 'ARB_shader_precision KHR_vulkan_glsl',
};

it('offers no extension that opens nothing, unless it is known why', () => {
  const gates = [
    ...Object.values(features),
    ...[...keywords().values(), ...layoutNames().values(), ...[...builtinVariables().values()].flat()].map(
      ({ gate }) => gate,
    ),
    ...builtinFunctionNames().flatMap((name) => builtinOverloads(name).flatMap(({ gates }) => gates)),
  ];
  const opening = new Set(gates.flatMap(({ extensions }) => extensions));
  const idle = [...extensionNames()]
    .map((name) => name.slice(3))
    .filter((name) => !withImplied(name).some((implied) => opening.has(implied)));
  expect(idle.sort()).toEqual(
    Object.values(withoutRows)
      .flatMap((names) => names.match(/\w+/g))
      .sort(),
  );
});
