/**
 * Programs for Mesa to compile. They share one interface, so that what Mesa's code expects of a driver is known without
 * asking Mesa: the attributes `p` and `q`, the varying `c`, and at most one each of a sampler `s` and uniforms `u`.
 */

const passOn = 'c = q;';
const show = 'o = c;';

// prettier-ignore
const bodies: Readonly<Record<string, readonly [vertex: string, fragment: string]>> = {
  'moves': [passOn, show],
  'swizzles': ['c = vec4(q.wz, -q.x, abs(q.y - 0.5)) * vec4(1, 2, 3, 4);', 'o = c.yzwx;'],
  'dot products': ['c = vec4(dot(p.xy, q.zw), dot(q.xyz, q.yzw), dot(q, q), dot(vec4(q.xyz, 1), q.wzyx));', show],
  'three sources': ['c = mix(q, q.wzyx * q + p, q.x);', 'o = mix(c, c.yxwz * c.x + c.w, c.z);'],
  'vertex math': ['c = vec4(sqrt(q.x), sin(q.y), exp2(q.z), pow(q.w, q.x)) / (q + 1.0);', show],
  'fragment math': [passOn, 'o = vec4(inversesqrt(c.x), cos(c.y), log2(c.z), pow(c.w, c.x));'],
  'rounding': ['c = floor(q * 7.3) + fract(q.yzwx * 3.1);', 'o = vec4(ceil(c.x), trunc(-c.y), roundEven(c.z), floor(c.w));'],
  'saturation': ['c = clamp(q * 3.0 - 1.0, 0.0, 1.0) + min(q, q.wzyx);', 'o = clamp(c - 0.4, 0.0, 1.0) + max(c.x, c.y);'],
  'vertex selects': ['c = mix(q, -q.yzwx, lessThan(q, q.wzyx)) + step(0.5, q);', show],
  'fragment selects': [passOn, 'o = c.x > c.y && c.z < 0.6 ? c : sign(c - 0.45);'],
  'whole vectors': ['c = any(greaterThan(q.xy, vec2(0.7))) ? q : all(lessThan(q, vec4(0.9))) ? -q : q * q;', show],
  'vertex integers': ['ivec4 i = ivec4(q * 1e5); c = vec4(((i * i.yzwx) >> 7 ^ ~i) & 1023);', show],
  'fragment integers': [passOn, 'ivec4 i = ivec4(c * 9.0) * 70001; o = vec4((i * i.yzwx >> 9 | i << 2) & 255);'],
  'division': ['ivec4 i = ivec4(q * 99.0); c = vec4(i / (i.wzyx / 9 + 1));', 'uvec4 i = uvec4(c + 0.37); o = vec4(i % (i.yzwx + 2u));'],
  'bits': [passOn, 'int i = int(c.x * 9.0) * 4661; o = vec4(bitCount(i), findMSB(i), findLSB(i), bitfieldReverse(i) >> 20);'],
  'halves': ['c = unpackHalf2x16(packHalf2x16(q.xy) ^ 0x80000000u).xyxy + q;', 'o = unpackHalf2x16(0x3c003800u + uint(c.x * 5.0)).xyxy * c;'],
  'bit fields': [passOn, 'ivec4 i = ivec4(c * 9.0); o = vec4(bitfieldExtract(i * 913, i.x, i.y) + bitfieldInsert(i, i.wzyx, i.z, i.w));'],
  'vertex loop': ['c = q; for (int i = 0; i < int(q.x * 6.0); i++) c = c.yzwx * 0.8 + q;', show],
  'fragment loop': [passOn, 'o = c; for (int i = 0; i < int(c.x * 9.0); i++) { o = o.yzwx * 0.7 + c; if (o.x > 1.3) break; }'],
  'nested loops': [passOn, 'o = c; for (int i = 0; i < int(c.x * 5.0); i++) for (int j = i; j < int(c.y * 7.0); j++) { if (j == 2) continue; o += sin(o.wxyz); }'],
  'vertex branches': ['if (q.x > 0.5) c = exp2(sin(q) + cos(q.wzyx)); else c = log2(sqrt(q) + exp2(q.yzwx));', show],
  'fragment branches': [passOn, 'if (c.x > 0.5) { o = sin(c); if (c.y > 0.4) o = exp2(cos(o)); } else o = log2(sqrt(c) + 1.0);'],
  'discard': [passOn, 'if (c.x < 0.45) discard; o = c * c.y;'],
  'derivatives': [passOn, 'o = vec4(dFdx(c.xy), abs(dFdx(c.zw))) * 8.0;'],
  'depth': [passOn, 'o = c; gl_FragDepth = c.x * c.y;'],
  'uniforms': ['c = q * u[0] + u[1];', 'o = c * u[1].y + u[0];'],
  'sampling': [passOn, 'o = texture(s, c.xy) + texture(s, c.zw, 1.0);'],
  'levels and offsets': [passOn, 'o = textureLod(s, c.xy, c.z * 2.0) + textureOffset(s, c.zw, ivec2(1, -2));'],
  'gradients': [passOn, 'o = textureGrad(s, c.xy, c.zw * 0.3, c.wz * 0.2);'],
  'fetches and sizes': [passOn, 'o = texelFetch(s, ivec2(c.xy * 3.9), 1) + vec4(textureSize(s, int(c.z * 2.9)), 0, 0);'],
  'vertex sampling': ['c = textureLod(s, q.xy, q.z * 2.0) + texelFetch(s, ivec2(q.zw * 7.9), 0);', show],
};

const shared = '#version 420\nuniform sampler2D s;\nuniform vec4 u[2];';

export const programs = Object.entries(bodies).map(([name, [vertex, fragment]]) => ({
  name,
  vertex: `${shared}\nlayout(location = 0) in vec4 p;\nlayout(location = 1) in vec4 q;\nout vec4 c;\nvoid main() { gl_Position = p; ${vertex} }\n`,
  fragment: `${shared}\nin vec4 c;\nout vec4 o;\nvoid main() { ${fragment} }\n`,
}));

export type MesaProgram = (typeof programs)[number];
