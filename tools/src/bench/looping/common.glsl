// Each kernel runs two workgroups of 64 invocations on matrices of size by size numbers.
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer Result { float result[]; };
layout(binding = 3) uniform Shape { uint size; int radius; };
