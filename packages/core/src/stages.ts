/** The shader stages, in pipeline order. */
export const stages = ['vertex', 'tess-control', 'tess-eval', 'geometry', 'fragment', 'compute'] as const;
/** A programmable stage of the GPU's pipeline. */
export type Stage = (typeof stages)[number];

/** The API whose rules a shader follows. OpenGL ES counts as OpenGL. */
export type Api = 'opengl' | 'vulkan';
