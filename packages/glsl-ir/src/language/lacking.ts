/** The parts of Vulkan GLSL that we know of and do not implement. A source that needs one is unsupported, not invalid. */
import { CompileError, type Diagnostic } from '@tepui/core';
import type { Directive } from '../preprocessor/preprocessor.js';
import { extensionGate } from './extensions.js';

// prettier-ignore
const lackingFamilies = [
  'ray_', 'mesh_shader', 'cooperative_', 'bfloat16', 'float_e', 'long_vector', 'descriptor_heap',
  'micromap', 'invocation_reorder', '64bit_indexing',
];
const lacking = new RegExp(`^GL_(AMD|ARM|HUAWEI|NVX?|QCOM)_|^GL_(EXT|KHR)_\\w*(${lackingFamilies.join('|')})`);

export function isLacking(name: string): boolean {
  return lacking.test(name) && !extensionGate(name, undefined);
}

/** What to report in place of errors that may only follow from the extensions that a source enables and we lack. */
export function blameLacking(error: CompileError, directives: readonly Directive[]): CompileError {
  const first = error.diagnostics.find(({ severity }) => severity === 'error');
  const names = directives
    .filter(({ name, operands }) => name.text === 'extension' && operands.at(2)?.text !== 'disable')
    .flatMap(({ operands }) => operands.slice(0, 1).filter(({ text }) => isLacking(text)));
  if (first?.cause !== 'invalid' || names.length === 0) return error;
  const notes = [{ message: `without it: ${first.message}`, location: first.location }];
  return new CompileError(
    names.map((name): Diagnostic => {
      const message = `extension '${name.text}' is not supported`;
      return { severity: 'error', cause: 'unsupported', message, location: name.toJSON(), notes };
    }),
  );
}
