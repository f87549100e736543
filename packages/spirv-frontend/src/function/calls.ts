/** Signatures and calls. NIR passes everything by reference, so a value goes through a temporary. */
import { Access } from '@tepui/core';
import { sameType } from '@tepui/core/unstable';
import { createVariable, type NirFunction, type Variable } from '@tepui/nir';
import type { Instruction } from '@tepui/spirv';
import type { Declarations, FunctionDeclaration } from '../module/declarations.js';
import { asCounters } from '../module/globals.js';
import type { SpirvType } from '../module/types.js';
import { pointerTo, type Datum, type Pointer } from './data.js';
import type { Frame } from './frame.js';
import { deref, load, pointerOperand, store, temporary } from './pointers.js';

/** A pointer to a variable of mode `param`. */
type Reference = Pointer & { readonly root: Variable };

interface Parameter {
  readonly id: number;
  readonly declared: SpirvType;
  readonly pointer: Reference;
}

export interface Signature {
  readonly parameters: readonly Parameter[];
  readonly result: Reference | undefined;
}

export interface Callee extends Signature {
  readonly fn: NirFunction;
}

function isReference({ pointer, plain }: SpirvType): boolean {
  return pointer !== undefined && plain.kind === 'void';
}

export function readSignature(module: Declarations, { header, body }: FunctionDeclaration): Signature {
  const reference = (name: string, id: number, holdsCounters = false): Reference => {
    const type = module.storableType(id);
    const held = holdsCounters ? asCounters(module.source, type.plain) : type.plain;
    const variable = createVariable(name, held, 'param', { format: type.format });
    // A caller may pass an image or a sampler that it chose non-uniformly.
    const access = type.hasOpaque && module.capabilities.has('ShaderNonUniform') ? Access.nonUniform : 0;
    return { ...pointerTo(variable, type), root: variable, access };
  };
  const parameter = (instruction: Instruction): Parameter => {
    module.source.current = instruction;
    const { id, type } = instruction;
    const declared = module.type(type);
    const target = (isReference(declared) && declared.pointer?.target) || type;
    const name = module.annotations.name(id) ?? 'parameter';
    return { id, declared, pointer: reference(name, target, declared.pointer?.storage === 'AtomicCounter') };
  };
  module.source.current = header;
  const { plain, pointer, hasOpaque } = module.type(header.type);
  if (hasOpaque) module.source.unsupported('returning an image or a sampler');
  const result = plain.kind === 'void' && !pointer ? undefined : reference('result', header.type);
  return { parameters: body.filter(({ op }) => op === 'FunctionParameter').map(parameter), result };
}

export function defineParameters(f: Frame, { parameters }: Signature): void {
  for (const { id, declared, pointer } of parameters) {
    f.define(id, declared, isReference(declared) ? pointer : load(f, pointer));
  }
}

export function call(f: Frame): Datum | undefined {
  const { fn, parameters, result } = f.translation.callee(f.source.word(0), f.b.fn);
  f.source.check(
    f.source.operands.length === parameters.length + 1,
    `the function takes ${parameters.length} arguments`,
  );
  const passed = parameters.map(({ declared }, i) => argument(f, i + 1, declared));
  const returned = result && temporary(f, 'result', result.type);
  const derefs = [...passed, ...(returned ? [returned] : [])].map((pointer) => deref(f, pointer));
  if (!derefs.every(({ data }, i) => sameType(data.type, fn.params[i].type))) f.mismatch();
  f.b.call(fn, derefs);
  return returned && load(f, returned);
}

function argument(f: Frame, index: number, declared: SpirvType): Pointer {
  if (isReference(declared)) return pointerOperand(f, index);
  const { datum } = f.operand(index);
  if (datum.kind === 'handle') {
    const isWhole = datum.image.root === datum.sampler.root && sameType(datum.image.type.plain, declared.plain);
    return isWhole
      ? datum.image
      : f.source.unsupported('passing the result of OpSampledImage or OpImage to a function');
  }
  const copy = temporary(f, 'argument', declared);
  store(f, copy, datum);
  return copy;
}
