/** What only Tepui's own packages use: mostly what a front end needs to check its input and to make types. */
export * from './index.js';

export { buildId } from './build-id.js';
export { withinStack } from './stack.js';
export { didYouMean } from './suggest.js';

export { baseTypes, isSmallFloat, joinAccess } from './types/type.js';
export { allNumericTypes, baseTypeOf, counterType, stridedType, voidType } from './types/construct.js';
export { alignUp, componentBytes, counterBytes, withoutLayout } from './types/layout.js';
export { bindingCount, containsType, flatLength, isDescriptor, isOpaque, isSpecSized } from './types/query.js';
export { abstractType, abstractTypeFault, abstractTypes } from './types/abstract.js';
export { isAbstract, isVerbatimType, sameExpression, sameType, uniformLocationCount } from './types/query.js';

export { definePassOn } from './pipeline/pass.js';
export { parsePipeline } from './pipeline/text.js';
export { hasWorkgroups, isRayStage, stageConflict } from './stages.js';
