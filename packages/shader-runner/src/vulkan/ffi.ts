/** Calls into the Vulkan loader, with plain objects for structures. It assumes a 64-bit, little-endian host. */
import type * as Koffi from 'koffi';
import { commandRows, structRows } from './bindings.generated.js';

export type Handle = bigint;
export type Command = keyof typeof commandRows;
export type StructName = keyof typeof structRows;

/** A pointer is given as what it points to, which may be a list. */
export type Argument = number | bigint | boolean | string | undefined | ArrayBufferView | Struct | readonly Argument[];

/** Members that are left out are zero, but for `sType`, and for a count, which is the length of the list after it. */
export interface Struct {
  readonly [member: string]: Argument;
}

type Declaration = readonly [name: string, type: string];

function declarations(row: string): Declaration[] {
  return row.split(' ').map((text) => text.split(':') as [string, string]);
}

function isStruct(type: string): type is StructName {
  return type in structRows;
}

export class Ffi {
  private readonly functions = new Map<Command, (...values: unknown[]) => unknown>();
  /** What the arguments of the next call point to, held here so that it is not collected. */
  private pointees: ArrayBufferView[] = [];

  constructor(
    private readonly koffi: typeof Koffi,
    private readonly library: Koffi.LibraryHandle,
  ) {
    for (const [name, [, row]] of Object.entries(structRows)) {
      koffi.struct(name, Object.fromEntries(declarations(row).map(([member, type]) => [member, byValue(type)])));
    }
  }

  /** Calls a command that returns nothing. */
  call(command: Command, ...values: Argument[]): void {
    this.invoke(command, values);
  }

  /** Calls a command that returns a `VkResult`. */
  check(command: Command, ...values: Argument[]): void {
    const result = this.invoke(command, values);
    if (result < 0) throw new Error(`${command} failed with VkResult ${result}`);
  }

  /** Calls a command that returns a handle or a pointer through one more argument. */
  produce(command: Command, ...values: Argument[]): Handle {
    const handle = new BigUint64Array(1);
    this.check(command, ...values, handle);
    return handle[0];
  }

  /** Zeroed memory for a structure that a command fills in. */
  allocate(name: StructName, members: Struct = {}): Uint8Array {
    return this.pack(name, [members]);
  }

  read(name: StructName, memory: Uint8Array): unknown {
    return this.koffi.decode(memory, name);
  }

  sizeOf(name: StructName): number {
    return this.koffi.sizeof(name);
  }

  view(address: bigint, length: number): Uint8Array {
    return new Uint8Array(this.koffi.view(address, length));
  }

  private invoke(command: Command, values: readonly Argument[]): number {
    const types = declarations(commandRows[command]).map(([, type]) => type);
    const native = this.functions.get(command) ?? this.library.func(command, 'int32', types.map(byValue));
    this.functions.set(command, native);
    const result = native(...types.map((type, i) => this.scalar(type, values[i]))) as number;
    this.pointees = [];
    return result;
  }

  private scalar(type: string, value: Argument): unknown {
    if (!type.endsWith('*') || !value) return typeof value === 'boolean' ? Number(value) : (value ?? 0);
    const memory = this.pointee(type.slice(0, -1), value);
    this.pointees.push(memory);
    return memory.byteLength && this.koffi.address(memory);
  }

  private pointee(type: string, value: Argument): ArrayBufferView {
    if (ArrayBuffer.isView(value)) return value;
    if (type === 'char') return new TextEncoder().encode(`${value as string}\0`);
    return this.pack(type, Array.isArray(value) ? (value as Argument[]) : [value]);
  }

  private pack(type: string, items: readonly Argument[]): Uint8Array {
    const size = this.koffi.sizeof(byValue(type));
    const memory = new Uint8Array(new ArrayBuffer(size * items.length));
    items.forEach((item, i) => this.write(memory, i * size, type, item));
    return memory;
  }

  private write(memory: Uint8Array, offset: number, type: string, value: Argument): void {
    if (!isStruct(type)) {
      this.koffi.encode(memory, offset, byValue(type), this.scalar(type, value));
      return;
    }
    const [sType, row] = structRows[type];
    const members = declarations(row);
    const given = { sType, ...(value as Struct) } as Struct;
    members.forEach(([name, memberType], i) => {
      const list = name.endsWith('Count') ? given[members.at(i + 1)?.[0] ?? ''] : undefined;
      const member = given[name] ?? (Array.isArray(list) ? list.length : undefined);
      if (member !== undefined) this.write(memory, offset + this.koffi.offsetof(type, name), memberType, member);
    });
  }
}

function byValue(type: string): string {
  return type.endsWith('*') ? 'uint64' : type;
}
