/** The translation of one entry point: the functions that it calls, and the variables that they use. */
import type { Api, Stage } from '@tepui/core';
import { Shader, type NirFunction } from '@tepui/nir';
import { declareVerbatim, isKeptVerbatim, keepVariable } from '@tepui/nir/unstable';
import { enumValue } from '@tepui/spirv';
import { buildBody } from './function/body.js';
import { defineParameters, readSignature, type Callee } from './function/calls.js';
import { pointerTo } from './function/data.js';
import { Frame } from './function/frame.js';
import { initialize } from './instructions/memory.js';
import { markInvariantCode } from './invariance.js';
import type { Declarations, FunctionDeclaration } from './module/declarations.js';
import type { EntryPoint } from './module/entry-point.js';
import { readExecutionModes } from './module/execution-modes.js';
import { Globals } from './module/globals.js';
import { withoutPortable } from './module/verbatim.js';
import { Homes } from './variable-pointers/homes.js';

/**
 * One SPIR-V instruction can become thousands, as when it loads an array. So the NIR is limited to
 * `instructionsForEach` for each instruction of the module, plus this many.
 */
const spareInstructions = 1 << 19;
const instructionsForEach = 16;

/** Listing one of these in the entry point's interface makes the shader run per sample, even if it is never read. */
const sampleBuiltins = [enumValue('BuiltIn', 'SampleId'), enumValue('BuiltIn', 'SamplePosition')];

export class Translation {
  readonly shader: Shader;
  readonly globals: Globals;
  /** The `FloatControls` of the instructions on each bit size. */
  readonly floatControls: ReadonlyMap<number, number>;
  /** Only in a module that may have variable pointers. */
  homes: Homes | undefined = undefined;
  private readonly callees = new Map<number, Callee>();
  private readonly calls = new Map<NirFunction, Set<NirFunction>>();
  /** What is left for the functions that are not yet built. */
  private instructionsLeft = spareInstructions;

  constructor(
    readonly module: Declarations,
    private readonly entry: EntryPoint,
    api: Api,
    readonly keepsVendors: boolean,
  ) {
    const { info, floatControls } = readExecutionModes(module, entry, api, keepsVendors);
    const { specConstants } = module.constants;
    this.floatControls = floatControls;
    this.shader = new Shader(entry.stage, { api, file: module.source.file, ...info }, entry.name);
    if (specConstants.length > 0) this.shader.info.specConstants = specConstants;
    this.globals = new Globals(module, this.shader);
  }

  run(): Shader {
    const { module, entry, shader } = this;
    const signature = readSignature(module, this.declaration(entry.function));
    module.source.check(
      !signature.result && signature.parameters.length === 0,
      'an entry point has no parameters or result',
    );
    this.callees.set(entry.function, { ...signature, fn: shader.entry });
    this.declareInterface();
    if (module.hasVariablePointers) this.homes = new Homes(module, this.globals, entry.function);
    // Calls add to the map while it is walked.
    for (const [id, callee] of this.callees) {
      const f = new Frame(this, callee.fn);
      module.source.current = this.declaration(id).header;
      defineParameters(f, callee);
      buildBody(f, this.declaration(id), callee.result);
      this.instructionsLeft -= callee.fn.valueCount;
    }
    this.refuseRecursion();
    this.initializeGlobals();
    this.finishVerbatim();
    markInvariantCode(shader);
    return shader;
  }

  callee(id: number, caller: NirFunction): Callee {
    const { module } = this;
    let callee = this.callees.get(id);
    if (!callee) {
      const call = module.source.current;
      const signature = readSignature(module, this.declaration(id));
      module.source.current = call;
      const references = [...signature.parameters.map(({ pointer }) => pointer), signature.result];
      const variables = references.flatMap((reference) => reference?.root ?? []);
      callee = { ...signature, fn: this.shader.addFunction(module.annotations.name(id) ?? `function${id}`, variables) };
      this.callees.set(id, callee);
    }
    this.calls.set(caller, (this.calls.get(caller) ?? new Set<NirFunction>()).add(callee.fn));
    return callee;
  }

  /** Called after each instruction of the module, with the function that is being built. */
  checkGrowth(fn: NirFunction): void {
    this.instructionsLeft += instructionsForEach;
    if (fn.valueCount > this.instructionsLeft)
      throw this.module.source.error('limit', 'the module expands to more than the limit on NIR instructions');
  }

  requireStage(...stages: Stage[]): void {
    const { stage } = this.shader;
    this.module.source.check(stages.includes(stage), `this instruction cannot be used in a ${stage} shader`);
  }

  private declaration(id: number): FunctionDeclaration {
    const { functions, source } = this.module;
    return functions.get(id) ?? source.invalid(`the module ends with no function %${id}: is it truncated?`);
  }

  /** Linking and reflection see variables that the code never uses. Most built-ins count only if it does. */
  private declareInterface(): void {
    const { variables, entryPoints, annotations } = this.module;
    const listed = new Set(this.entry.interface);
    for (const id of variables.keys()) {
      const decorations = annotations.of(id);
      const isBound =
        decorations.has('Binding') || (this.shader.info.api === 'opengl' && !this.globals.isInterface(id));
      const builtin = decorations.get('BuiltIn');
      const hasInitializer = (variables.get(id)?.operands.length ?? 0) > 1;
      const matters = hasInitializer || decorations.has('Offset') || decorations.has('Sample');
      const counts = builtin === undefined || sampleBuiltins.includes(builtin) || matters;
      if (listed.has(id) ? counts : isBound && entryPoints.length === 1) this.globals.find(id);
    }
  }

  /** Removes functions that nothing left calls, until only cycles remain. */
  private refuseRecursion(): void {
    const callers = new Map(this.shader.functions.map((fn) => [fn, 0]));
    for (const called of this.calls.values()) for (const fn of called) callers.set(fn, (callers.get(fn) ?? 0) + 1);
    const uncalled = this.shader.functions.filter((fn) => callers.get(fn) === 0);
    for (const caller of uncalled) {
      for (const fn of this.calls.get(caller) ?? []) {
        callers.set(fn, (callers.get(fn) ?? 0) - 1);
        if (callers.get(fn) === 0) uncalled.push(fn);
      }
    }
    for (const [id, { fn }] of this.callees) {
      this.module.source.current = this.declaration(id).header;
      this.module.source.check(callers.get(fn) === 0, 'this function is reached by recursion');
    }
  }

  private finishVerbatim(): void {
    const { module, shader, keepsVendors } = this;
    if (!module.verbatim) return;
    for (const id of module.variables.keys()) if (module.annotations.verbatim(id)) this.globals.find(id);
    for (const variable of shader.variables) if (isKeptVerbatim(variable)) keepVariable(shader.entry, variable);
    const hasModes = shader.info.spirv?.modes !== undefined;
    declareVerbatim(shader.info, keepsVendors ? module.verbatim : withoutPortable(module.verbatim, hasModes));
  }

  private initializeGlobals(): void {
    const f = new Frame(this, this.shader.entry);
    f.b.atStart(this.shader.entry.body.first);
    for (const [id, { storage, type }] of this.globals.used) {
      this.module.source.current = this.module.variables.get(id);
      initialize(f, pointerTo(storage, type));
    }
  }
}
