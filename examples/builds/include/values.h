#include "size.h"

layout(set = 0, binding = 0) buffer Values { float values[]; };
