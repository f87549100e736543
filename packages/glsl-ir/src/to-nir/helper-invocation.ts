import { intrinsics, is, rewriteIntrinsics, type Shader } from '@tepui/nir';

/**
 * In a shader that demotes, `gl_HelperInvocation` changes as it runs. The extension leaves that undefined, but in
 * SPIR-V 1.6 the variable takes the place of `helperInvocationEXT()`, and shaders rely on it.
 */
export function followDemotion(shader: Shader): void {
  if (!shader.functions.some(({ census }) => census.has(intrinsics.demote))) return;
  rewriteIntrinsics(shader, (b, instr) => {
    const source = is(instr, intrinsics.load_deref) ? instr.src(0) : undefined;
    const isHelper = source?.kind === 'deref' && source.data.variable?.builtin === 'helper_invocation';
    return isHelper ? b.intrinsic(intrinsics.is_helper_invocation) : undefined;
  });
}
