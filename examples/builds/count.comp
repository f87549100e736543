#version 450
#extension GL_GOOGLE_include_directive : require
#include "size.h"

layout(set = 0, binding = 0) buffer Counter { uint invocations; };

void main() { atomicAdd(invocations, 1u); }
