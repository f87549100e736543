/** NIR text can give any value as a descriptor, and the encoder would be the first to notice. */
import { CompileError } from '@tepui/core';
import type { IntrinsicInstr, TexInstr } from '@tepui/nir';
import type { Selection } from './selection.js';

/** The words that a source of this name must have at least, or 0 if it is no descriptor. */
function descriptorWords(name: string, { data }: IntrinsicInstr | TexInstr): number {
  if (name === 'image' || name === 'texture') return 'dim' in data && data.dim === 'buffer' ? 4 : 8;
  return name === 'buffer' || name === 'sampler' ? 4 : 0;
}

export function checkDescriptorUses(s: Selection, instr: IntrinsicInstr | TexInstr): void {
  const names = instr.kind === 'tex' ? instr.data.sources : instr.op.sources;
  for (let index = 0; index < instr.srcCount; index++) {
    const name = names[index];
    const wanted = descriptorWords(name, instr);
    if (wanted === 0) continue;
    const source = instr.src(index);
    const words = s.words(source);
    // A handle is one component in NIR, so any other value has too few words.
    if (source.components > 1 || words.length < wanted || (name === 'buffer' && words.length > wanted))
      throw CompileError.of('invalid', `the ${name} source is not a descriptor of that kind`, instr.location);
  }
}
