#version 460
#extension GL_EXT_debug_printf : require
#extension GL_EXT_expect_assume : require
#extension GL_EXT_shader_atomic_float2 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_image_int64 : require
#extension GL_KHR_memory_scope_semantics : require
layout(binding = 0) buffer Data { float16_t half_; i16vec2 shorts; u64vec4 wide; };
layout(binding = 1, r64ui) uniform u64image2D counts;

void main() {
  assumeEXT(shorts.x > 0);
  shorts = findMSB(expectEXT(shorts, i16vec2(1))) + bitfieldReverse(shorts);
  float16_t old = atomicAdd(half_, 1.0hf) + atomicLoad(half_, gl_ScopeDevice, 0, 0);
  atomicMin(half_, old, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
  wide = imageLoad(counts, ivec2(0)) + imageAtomicAdd(counts, ivec2(1), 1ul);
  debugPrintfEXT("%f \"%v2d\"\n", float(old), ivec2(shorts));
}
