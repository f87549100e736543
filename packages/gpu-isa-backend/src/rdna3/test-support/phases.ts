/** For tests of a phase: lowered NIR text in, and machine IR after that phase out. */
import { parseShader } from '@tepui/nir';
import { generate } from '../generate.js';
import { rdna3 } from '../target.js';

/** What a test can start from: three values that differ between lanes, two that do not, and a set's address. */
const given = {
  x: 'name=x',
  y: 'name=y',
  z: 'name=z',
  u: 'name=push-constant-word',
  w: 'name=push-constant-word, id=1',
  set: 'name=descriptor-set',
};

/** Lets a test name its values, and write `output %a` for a store to the next channel of the colour. */
function fragmentShader(body: string): string {
  let channel = 0;
  const text = [
    ...Object.entries(given).map(([name, indices]) => `%${name}:32 = rdna3_load_argument {${indices}}`),
    '%zero:32 = const 0',
    body.replace(
      /output (\S+)/g,
      (_, value) => `store_output ${value}, %zero {writeMask=1, location=0, component=${channel++}}`,
    ),
  ].join('\n');
  return `nir 1\nshader fragment vulkan\nfunction @main() {\n${renumbered(text, new Map())}\n}\n`;
}

/** Numbers the values that have no name yet, in the order in which they appear. */
function renumbered(text: string, names: Map<string, string>): string {
  const first = names.size;
  return text.replace(/%\w+/g, (value) => {
    if (!names.has(value)) names.set(value, `%${names.size - first}`);
    return names.get(value) ?? value;
  });
}

/**
 * Compiles the body of a fragment shader, and prints it as it stands after a phase. The given values keep their names,
 * and the lines with which every fragment shader starts are left out.
 */
export function after(wanted: string, body: string, options = {}): string {
  const printed = new Map<string, string>();
  const phase = (name, run, { print }) => {
    const result = run();
    printed.set(name, print(result));
    return result;
  };
  const shader = parseShader(fragmentShader(body), { opcodes: rdna3.opcodes });
  generate([shader], options, { reflection: { resources: [] }, optimize: true, validate: true, phase });

  const [, ...values] = printed.get('rdna3-select').match(/%\d+/g);
  const names = new Map(Object.keys(given).map((name, i) => [values[i], `%${name}`]));
  return renumbered(lines(printed.get(wanted).replace(/^block 0:|.* = start$|.*m0 = .*/gm, '')), names);
}

/** A listing without its indentation and empty lines. */
export const lines = (text: string): string => text.trim().replace(/\s*\n\s*/g, '\n');
