#version 450
#extension GL_GOOGLE_include_directive : require
#include "values.h"

void main() { values[gl_GlobalInvocationID.x] *= FACTOR; }
