#version 450
// Counts an image's pixels by brightness. Each workgroup fills a histogram in shared memory, where atomics are cheap,
// and then adds it to the one in the buffer.

layout(local_size_x = 16, local_size_y = 16) in;

layout(set = 0, binding = 0, rgba8) uniform readonly image2D source;
layout(set = 0, binding = 1, std430) buffer Histogram { uint counts[]; };
layout(push_constant) uniform Settings { float exposure; };

const uint bins = gl_WorkGroupSize.x * gl_WorkGroupSize.y;
shared uint localCounts[bins];

uint binOf(vec3 color) {
  float luminance = dot(color, vec3(0.2126, 0.7152, 0.0722)) * exposure;
  return uint(clamp(luminance, 0.0, 1.0) * float(bins - 1));
}

void main() {
  localCounts[gl_LocalInvocationIndex] = 0;
  barrier();

  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  if (all(lessThan(pixel, imageSize(source)))) {
    atomicAdd(localCounts[binOf(imageLoad(source, pixel).rgb)], 1);
  }
  barrier();

  uint count = localCounts[gl_LocalInvocationIndex];
  if (count > 0) atomicAdd(counts[gl_LocalInvocationIndex], count);
}
