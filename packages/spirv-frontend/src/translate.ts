import { checkOptions, stages } from '@tepui/core';
import type { Api, Diagnostic, FrontEnd, OptionShapes, Stage } from '@tepui/core';
import { nirIr, type Shader } from '@tepui/nir';
import { rejoinDiscardedLanes } from '@tepui/nir/unstable';
import { readModule, type Module } from '@tepui/spirv';
import { Declarations } from './module/declarations.js';
import { chooseEntryPoint, guessApi } from './module/entry-point.js';
import { Source } from './module/source.js';
import { Translation } from './translation.js';

/** For `spirvToNir`. */
export interface SpirvOptions {
  /** Names the module in diagnostics. */
  readonly file?: string;
  /** The name and the stage of the entry point. Each is needed only to choose among several. */
  readonly entryPoint?: string;
  readonly stage?: Stage;
  /** By default Vulkan, unless the module uses something that only OpenGL has. */
  readonly api?: Api;
  /** Keeps vendors' instructions verbatim, even those that plain NIR can express. It is for SPIR-V output. */
  readonly verbatim?: boolean;
  /** Is told of what the module asks for, and the translation leaves out. */
  readonly onWarning?: (warning: Diagnostic) => void;
}

const optionShapes: OptionShapes<SpirvOptions> = {
  'file?': 'string',
  'entryPoint?': 'string',
  'stage?': new Set(stages),
  'api?': new Set(['opengl', 'vulkan']),
  'verbatim?': 'boolean',
  'onWarning?': 'function',
};

/** Translates one entry point. Throws a `CompileError` if the module is malformed, or needs what is not supported. */
export function spirvToNir(input: Uint8Array | Module, options: SpirvOptions = {}): Shader {
  checkOptions(options, optionShapes);
  const { file = '<spirv>' } = options;
  const source = new Source(file, options.onWarning);
  const module = new Declarations(input instanceof Uint8Array ? readModule(input, file) : input, source);
  const entry = chooseEntryPoint(module, options.entryPoint, options.stage);
  const shader = new Translation(module, entry, options.api ?? guessApi(module), options.verbatim ?? false).run();
  rejoinDiscardedLanes(shader);
  return shader;
}

/** What a pipeline that starts from SPIR-V must expect. */
export const spirvFrontEnd: FrontEnd = { name: 'SPIR-V', ir: nirIr, mayProduce: (feature) => !feature.fromPasses };
