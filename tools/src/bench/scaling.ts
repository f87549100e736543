import { inNewProcess, type Row } from './measure.js';

const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join('\n');

const computeShader = (body: string) => `#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { float values[]; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  float a = values[i], b = values[i + 1], c = values[i + 2];
  ${body}
  values[i] = a + b + c;
}
`;

/** Each statement feeds the next, so that none can be dropped. */
const statements = (count: number) =>
  lines(count, (index) => [`a = b * c + ${index}.5;`, `b = max(a, c) - b;`, `c = fract(c + a * b);`][index % 3]);

const branches = (count: number) =>
  lines(count / 2, (index) => `if (a > ${index}.5) { values[i + ${index}] = a; a = a * b + c; }`);

const vectorStatements = (count: number) => `vec4 p = vec4(a, b, c, 1), q = p.yzwx, r = p.zwxy;
  ${lines(count, (index) => [`p = q * r + ${index}.5;`, `q = max(p, r.yzwx) - q;`, `r = fract(r + p * q);`][index % 3])}
  a = dot(p + q, r);`;

const loops = (count: number) =>
  lines(count, (index) => `for (uint k = 0; k < i; k++) a = a * b + values[k + ${index}];`);

const nestedIfs = (count: number) =>
  lines(count, (index) => `if (a > ${index}.5) { a = a * b + c; values[i + ${index}] = a;`) + '}'.repeat(count);

/** The first compilation in a process warms it up, so that start-up does not flatter the ratio. */
function costOf(body: string, warmUp: string): { milliseconds: number; megabytes: number } {
  const { output } = inNewProcess(`
    import { compile } from '@tepui/compiler';
    const run = (text) => compile({ sources: [{ name: 'large.comp', text }] });
    run(${JSON.stringify(computeShader(warmUp))});
    const start = process.cpuUsage();
    run(${JSON.stringify(computeShader(body))});
    const { user, system } = process.cpuUsage(start);
    console.log((user + system) / 1000, process.resourceUsage().maxRSS / 1024);`);
  const [milliseconds, megabytes] = output.split(' ').map(Number);
  return { milliseconds, megabytes };
}

function tenfold(what: string, bodyOf: (count: number) => string, count: number): Row {
  const [large, small] = [10 * count, count].map((size) => costOf(bodyOf(size), bodyOf(count)));
  const [ours, peer] = [large, small].map(
    ({ milliseconds, megabytes }) => `${milliseconds.toFixed(0)} ms, ${megabytes.toFixed(0)} MB`,
  );
  const measure = `${10 * count} ${what} to RDNA3, against our time for ${count}`;
  return { measure, ours, peer, ratio: large.milliseconds / small.milliseconds };
}

/** CPU time and peak resident size, as a shader grows longer or deeper. */
export function scaling(): Row[] {
  return [
    tenfold('statements', statements, 10_000),
    tenfold('statements on vec4', vectorStatements, 10_000),
    tenfold('statements, two to an if', branches, 10_000),
    tenfold('nested ifs', nestedIfs, 100),
  ];
}

const allowedMegabytes = 800;

/** The peak resident size for the shapes of shader that take the most memory. */
export function largeShaders(): Row[] {
  const bodies = { '100,000 statements on vec4': vectorStatements(100_000), '50,000 loops': loops(50_000) };
  return Object.entries(bodies).map(([what, body]) => {
    const { milliseconds, megabytes } = costOf(body, '');
    return {
      measure: `${what} to RDNA3, peak memory`,
      ours: `${megabytes.toFixed(0)} MB, in ${(milliseconds / 1000).toFixed(1)} s`,
      peer: `${allowedMegabytes} MB allowed`,
      ratio: megabytes / allowedMegabytes,
    };
  });
}
