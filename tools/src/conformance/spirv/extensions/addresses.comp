#version 460
#extension GL_ARB_shader_ballot : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_control_flow_attributes2 : require
layout(buffer_reference) buffer Link;
layout(buffer_reference) buffer Link { Link next; mediump uint value; };
layout(push_constant) uniform Start { Link first; uvec2 last; };

void main() {
  Link at = first;
  [[unroll, dependency_length(2), max_iterations(9), peel_count(1)]]
  while (uvec2(at) != last) at = anyInvocation(at.value > 1) ? at.next : Link(uvec2(8, 0));
  at.next = Link(readFirstInvocationARB(last));
  at.value = at.value * 3 + gl_SubGroupInvocationARB;
}
