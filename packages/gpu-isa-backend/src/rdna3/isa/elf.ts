/** A relocatable ELF object for gfx1100, with a function symbol for each shader. */

export interface ElfFunction {
  readonly name: string;
  readonly code: Uint32Array;
}

/** A section that tools pass over, such as launch information. */
export interface ElfSection {
  readonly name: string;
  readonly bytes: Uint8Array;
}

interface Section extends ElfSection {
  readonly type: number;
  readonly flags?: number;
  readonly link?: number;
  readonly info?: number;
  readonly alignment?: number;
  readonly entrySize?: number;
}

const SectionType = { programData: 1, symbols: 2, strings: 3 };
const allocatedAndExecutable = 6;
const globalFunction = 0x12;
const machineAmdGpu = 224;
const abiMesa3d = 66;
const flagsGfx1100 = 0x41;
const headerSize = 64;
const symbolSize = 24;
const codeAlignment = 256;
const codeEnd = 0xbf9f0000;
const [textIndex, stringsIndex] = [1, 2];

const alignUp = (value: number, alignment: number): number => Math.ceil(value / alignment) * alignment;

/** Little-endian fields, each a size in bytes and a value. */
function struct(...fields: (readonly [size: number, value: number])[]): number[] {
  return fields.flatMap(([size, value]) => Array.from({ length: size }, (_, n) => Math.floor(value / 256 ** n) % 256));
}

// prettier-ignore
export function writeElf(functions: readonly ElfFunction[], extraSections: readonly ElfSection[] = []): Uint8Array {
  const names = ['', '.text', '.strtab', '.symtab', ...[...functions, ...extraSections].map(({ name }) => name)];
  const strings = (count: number) => new TextEncoder().encode(names.slice(0, count).map((name) => `${name}\0`).join(''));
  const nameOffset = (name: string): number => strings(names.indexOf(name)).length;

  const starts = [0];
  functions.forEach(({ code }, index) => starts.push(alignUp(starts[index] + code.byteLength, codeAlignment)));
  const text = new Uint32Array(starts[functions.length] / 4).fill(codeEnd);
  functions.forEach(({ code }, index) => text.set(code, starts[index] / 4));
  const symbols = functions.flatMap(({ name, code }, index) =>
    struct([4, nameOffset(name)], [2, globalFunction], [2, textIndex], [8, starts[index]], [8, code.byteLength]),
  );

  const sections: Section[] = [
    { name: '.text', bytes: new Uint8Array(text.buffer), type: SectionType.programData, flags: allocatedAndExecutable, alignment: codeAlignment },
    { name: '.strtab', bytes: strings(names.length), type: SectionType.strings },
    { name: '.symtab', bytes: Uint8Array.from([...struct([symbolSize, 0]), ...symbols]), type: SectionType.symbols, link: stringsIndex, info: 1, alignment: 8, entrySize: symbolSize },
    ...extraSections.map((section) => ({ ...section, type: SectionType.programData })),
  ];

  // The section headers follow the file's header, and begin with an empty one.
  let end = headerSize * (2 + sections.length);
  const offsets = sections.map(({ bytes, alignment = 1 }) => {
    const offset = alignUp(end, alignment);
    end = offset + bytes.length;
    return offset;
  });
  const file = new Uint8Array(end);
  file.set([0x7f, 0x45, 0x4c, 0x46, 2, 1, 1, abiMesa3d]);
  file.set(struct([2, 1], [2, machineAmdGpu], [4, 1], [16, 0], [8, headerSize], [4, flagsGfx1100]), 16);
  file.set(struct([2, headerSize], [4, 0], [2, headerSize], [2, sections.length + 1], [2, stringsIndex]), 52);
  sections.forEach(({ name, bytes, type, flags = 0, link = 0, info = 0, alignment = 1, entrySize = 0 }, index) => {
    const place = struct([4, nameOffset(name)], [4, type], [8, flags], [8, 0], [8, offsets[index]], [8, bytes.length]);
    file.set([...place, ...struct([4, link], [4, info], [8, alignment], [8, entrySize])], headerSize * (2 + index));
    file.set(bytes, offsets[index]);
  });
  return file;
}
