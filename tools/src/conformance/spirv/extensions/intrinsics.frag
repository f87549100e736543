#version 460
#extension GL_EXT_spirv_intrinsics : require
#extension GL_EXT_buffer_reference : require
#ifdef GL_FRAGMENT_SHADER
#define GL_ARB_shader_stencil_export 1
spirv_execution_mode(extensions = ["SPV_EXT_shader_stencil_export"], capabilities = [5013], 5027);
spirv_decorate(11, 5014) out int gl_Stencil;
#endif
spirv_decorate(extensions = ["SPV_NV_shader_sm_builtins"], capabilities = [5373], 11, 5376) flat in uint gl_Warp;

struct Carried { uint sum; uint carry; };
layout(binding = 0) buffer Data { spirv_decorate_string(extensions = ["SPV_GOOGLE_hlsl_functionality1"], 5635, "n") uint n; mat2 m; };
layout(binding = 1) uniform sampler2D picture;
layout(constant_id = 0) const uint lane = 1;
layout(location = 0) out vec4 colour;
spirv_storage_class(6) float kept;

#define Address spirv_type(extensions = ["SPV_KHR_physical_storage_buffer"], capabilities = [5347], id = 32, 5349, uint)
spirv_instruction(id = 124) Address toAddress(uvec2 words);
spirv_instruction(id = 61) uint load(Address address, spirv_literal int operands, spirv_literal int alignment);
spirv_instruction(id = 149) Carried addCarry(uint a, uint b);
spirv_instruction(id = 84) mat2 flip(mat2 m);
spirv_instruction(id = 87) vec4 sampleAt(sampler2D s, vec2 at);
spirv_instruction(id = 232) uint increment(spirv_by_reference uint target, uint scope, uint semantics);
spirv_instruction(capabilities = [64], id = 337) float broadcast(uint scope, float value, uint from);
spirv_instruction(set = "GLSL.std.450", id = 35) float split(float x, spirv_by_reference float whole);

uint count(spirv_by_reference uint target) { return increment(target, 1u, 0u); }

void main() {
  Carried both = addCarry(count(n), gl_Warp);
  colour = sampleAt(picture, flip(m)[0]);
  colour.x += split(colour.y, kept) + broadcast(3u, kept, lane + 1u);
  gl_Stencil = int(both.carry + load(toAddress(uvec2(both.sum, 0)), 2, 4));
}
