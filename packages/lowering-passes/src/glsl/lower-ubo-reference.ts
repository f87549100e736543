import { defineGlslPass } from '@tepui/glsl-ir/unstable';
import { isStorageBlock, isUniformBlock, storageBlockReferences, uniformBlockReferences } from './features.js';
import { lowerReferences } from './lower-references.js';

/**
 * Turns each access to a uniform or storage block into intrinsics on a block index and a byte offset, and `.length()`
 * of an unsized array into arithmetic on the buffer's size, for a driver that lowers memory access before NIR.
 * Offsets and strides are those that the block's own packing gave its type.
 */
export const lowerUboReference = defineGlslPass({
  name: 'lower-ubo-reference',
  summary: 'Turns accesses to uniform and storage blocks into GLSL IR intrinsics on a block index and a byte offset.',
  removes: [uniformBlockReferences, storageBlockReferences],
  run(shader) {
    const blocks = shader.variables.filter((variable) => isUniformBlock(variable) || isStorageBlock(variable));
    const memories = new Map(blocks.map((block) => [block, { block, type: block.type, offset: 0 }]));
    return memories.size > 0 && lowerReferences(shader, memories);
  },
});
