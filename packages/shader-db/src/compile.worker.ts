import { checkSettings, compileFile, type Settings } from './compile-file.js';
import type { ShaderFile } from './find-shaders.js';

export const check = checkSettings;

export default ({ file, settings }: { file: ShaderFile; settings: Settings }) => compileFile(file, settings);
