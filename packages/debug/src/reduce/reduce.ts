import { compile, passCatalogue, type CompiledNir, type CompileOptions } from '@tepui/compiler';
import type { Pass } from '@tepui/core';
import { optCse, optDce } from '@tepui/lowering-passes';
import { cloneShader, printShader, validateShader, type Shader, type Variable } from '@tepui/nir';
import { defaultEffort, verify, verifyWith, type Effort, type Fault } from '../verify.js';
import { edits, instructionsOf, type Edit } from './edits.js';

/** A small program on which a pass goes wrong. */
export interface Reduction {
  readonly pass: string;
  readonly problem: string;
  /** NIR text that records the pass as its pipeline, so that verifying it shows the fault again. */
  readonly text: string;
  readonly instructions: number;
}

type Program = readonly Shader[];

/** Shrinks the program that `verify` finds a fault with, for as long as the same pass goes wrong in the same way. */
export function reduce(options: CompileOptions): Reduction | undefined {
  const { fault } = verify(options);
  if (!fault) return undefined;
  const reducer = new Reducer(fault, withResources(fault.input, options), options);
  reducer.run();
  const { program, problem } = reducer;
  program[0].info.pipeline = pipelineText(fault.pass, options);
  const text = program.map((shader) => printShader(shader)).join('');
  return { pass: fault.pass.name, problem, text, instructions: instructionCount(program) };
}

const identityOf = ({ mode, name, set, binding }: Variable) => `${mode} ${name} ${set} ${binding}`;

/** Lowering drops the variables of resources, and with them what `verify` makes inputs from. */
function withResources(program: Program, options: CompileOptions): Program {
  const originals = compile({ ...options, passes: [], stopAt: 'nir' }).shaders as readonly CompiledNir[];
  return program.map(cloneShader).map((shader, index) => {
    const resources = originals[index].nir.variables.filter(
      ({ set, mode }) => set !== undefined || mode === 'push-constant',
    );
    const present = new Set(shader.variables.map(identityOf));
    shader.variables.push(...resources.filter((resource) => !present.has(identityOf(resource))));
    return shader;
  });
}

function pipelineText({ name, options }: Pass, { plugins }: CompileOptions): string {
  const { defaults = {} } = passCatalogue(plugins).passes.find(({ passName }) => passName === name) ?? {};
  const standard = new Map<string, unknown>(Object.entries(defaults));
  const settings = Object.entries(options).flatMap(([key, value]: [string, unknown]) => {
    const text = Array.isArray(value) ? value.join('+') : String(value);
    return value !== standard.get(key) && /^[\w.+@-]+$/.test(text) ? [`${key}=${text}`] : [];
  });
  return settings.length > 0 ? `${name}{${settings.join(', ')}}` : name;
}

const instructionCount = (program: Program) => program.reduce((sum, shader) => sum + instructionsOf(shader).length, 0);

/** Instructions first; then declarations, and how much is computed rather than constant. */
function sizeOf(program: Program): number {
  const lesser = (shader: Shader) =>
    shader.variables.length +
    shader.entry.locals.length +
    instructionsOf(shader, ({ kind }) => kind !== 'const').length;
  return instructionCount(program) * 4 + program.reduce((sum, shader) => sum + 1 + lesser(shader), 0);
}

const dropVariables: Edit = (shader, first, count) => {
  const { length } = shader.variables;
  shader.variables.splice(first, count);
  return length;
};

class Reducer {
  problem: string;
  /**
   * The lowest step limit that shows the fault. Many edits make a loop endless, and each such trial runs to the limit.
   */
  private readonly effort: Effort;

  constructor(
    private readonly fault: Fault,
    public program: Program,
    private readonly options: CompileOptions,
  ) {
    this.problem = fault.problem;
    const efforts = [2000, 30_000, defaultEffort.maxSteps].map((maxSteps) => ({ seed: fault.seed ?? 0, maxSteps }));
    this.effort = efforts.find((effort) => this.reproduce(program, effort)) ?? defaultEffort;
  }

  run(): void {
    for (let size = Infinity; sizeOf(this.program) < size;) {
      size = sizeOf(this.program);
      for (const { stage } of this.program) this.adopt(this.program.filter((shader) => shader.stage !== stage));
      for (const edit of [...edits, dropVariables]) this.program.forEach((_, index) => this.search(edit, index));
    }
  }

  /** Tries an edit on all its sites at once, then on halves, and so on down to each alone. */
  private search(edit: Edit, index: number): void {
    let sites = edit(cloneShader(this.program[index]), 0, 0);
    for (let count = sites; count > 0; count >>= 1) {
      for (let first = 0; first < sites;) {
        const shader = cloneShader(this.program[index]);
        if (tryEdit(shader, () => edit(shader, first, count)) && this.adopt(this.program.with(index, shader))) {
          sites = edit(cloneShader(shader), 0, 0);
        } else {
          first += count;
        }
      }
    }
  }

  private adopt(candidate: Program): boolean {
    if (candidate.length === 0 || sizeOf(candidate) >= sizeOf(this.program)) return false;
    const fault = this.reproduce(candidate, this.effort);
    if (fault) [this.program, this.problem] = [candidate, fault.problem];
    return fault !== undefined;
  }

  private reproduce(program: Program, effort: Effort): Fault | undefined {
    const { plugins, resourceLimits } = this.options;
    const sources = program.map((nir) => ({ name: 'reduced.nir', nir }));
    try {
      const { fault } = verifyWith({ sources, passes: [this.fault.pass], plugins, resourceLimits }, effort);
      return fault?.kind === this.fault.kind ? fault : undefined;
    } catch {
      // An edit can make a program that does not link, or that the interpreter cannot take.
      return undefined;
    }
  }
}

/** Applies an edit, sweeps up after it, and returns whether the shader is still valid. */
function tryEdit(shader: Shader, edit: () => void): boolean {
  try {
    edit();
    validateShader(shader);
    for (const pass of [optCse(), optDce()]) pass.run([shader], { isLegal: () => true });
    const used = instructionsOf(shader);
    const callees = new Set(used.flatMap((instr) => (instr.kind === 'call' ? [instr.data] : [])));
    const named = new Set(used.flatMap((instr) => (instr.kind === 'deref' ? [instr.data.variable] : [])));
    shader.functions = shader.functions.filter((fn) => fn === shader.entry || callees.has(fn));
    for (const fn of shader.functions) fn.locals = fn.locals.filter((local) => named.has(local));
    return true;
  } catch {
    return false;
  }
}
