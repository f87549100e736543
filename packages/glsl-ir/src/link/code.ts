/** Resolves a stage's calls across its sources, and copies the code that `main` reaches into one shader. */
import { prototypeMismatch } from '../checker/functions.js';
import { bestOverloads, signatureText, takesExactly } from '../checker/overloads.js';
import type { GlslShader, ShaderFunction, Variable } from '../ir/index.js';
import { noteAt, type Reporter } from '../source/reporter.js';
import type { GlslUnit } from '../unit.js';
import { calleesFirst } from './call-graph.js';
import { Copier, type Bindings } from './copy.js';
import type { MergedStage } from './merge.js';
import { wholeFile } from './mismatch.js';
import { sizeVariable } from './sizes.js';

class CodeLinker implements Bindings {
  private readonly definitions = new Map<string, ShaderFunction[]>();
  private readonly unitOf = new Map<ShaderFunction, GlslUnit>();
  /** From a definition in a unit to its copy. */
  private readonly copies = new Map<ShaderFunction, ShaderFunction>();
  private readonly callees = new Map<ShaderFunction, Set<ShaderFunction>>();
  private readonly copier = new Copier(this);
  private readonly subroutineCopies: ShaderFunction[] = [];
  /** Of the function that is being copied. */
  private currentCallees = new Set<ShaderFunction>();

  constructor(
    private readonly stage: MergedStage,
    private readonly reporter: Reporter,
  ) {}

  link(): GlslShader {
    const { stage, units, layout, variables } = this.stage;
    const { reporter } = this;
    for (const unit of units) this.collectDefinitions(unit);
    const entry = this.definitions.get('main')?.[0];
    if (!entry) return reporter.stop('invalid', wholeFile(units[0]), `no ${stage} shader defines 'main'`);
    const main = this.callee(entry);
    this.numberSubroutines();
    for (const variable of variables) variable.definition &&= this.copier.expression(variable.definition);
    // The map grows as calls are met, and iteration takes in what is added.
    for (const [original, copy] of this.copies) {
      this.callees.set(copy, (this.currentCallees = new Set()));
      if (copy === main) for (const { contents } of units) this.copier.body(contents.initializers, copy.body);
      this.copier.body(original.body, copy.body);
    }
    const functions = calleesFirst(
      [...this.subroutineCopies, main],
      (caller) => this.callees.get(caller) ?? [],
      reporter,
    );
    const { language } = this.unitOf.get(entry) ?? units[0];
    const usesPrecise = units.some(({ contents }) => contents.usesPrecise);
    return { stage, linked: true, language, layout, variables, functions, main, usesPrecise };
  }

  variable(original: Variable): Variable {
    const { merged } = this.stage;
    let copy = merged.get(original);
    if (copy) return copy;
    merged.set(original, (copy = original.clone()));
    sizeVariable(copy, this.reporter);
    copy.definition &&= this.copier.expression(copy.definition);
    return copy;
  }

  callee(declared: ShaderFunction): ShaderFunction {
    const definition = declared.defined ? declared : this.definitionOf(declared);
    let copy = this.copies.get(definition);
    if (!copy) {
      copy = {
        ...definition,
        parameters: definition.parameters.map((parameter) => this.variable(parameter)),
        body: [],
      };
      this.copies.set(definition, copy);
    }
    this.currentCallees.add(copy);
    return copy;
  }

  subroutines(type: string): readonly ShaderFunction[] {
    const candidates = this.subroutineCopies.filter(({ subroutineTypes }) => subroutineTypes.includes(type));
    for (const candidate of candidates) this.currentCallees.add(candidate);
    return candidates;
  }

  private collectDefinitions(unit: GlslUnit): void {
    for (const [name, overloads] of unit.contents.functions) {
      const elsewhere = this.definitions.get(name) ?? [];
      const own = overloads.filter(({ defined }) => defined);
      for (const definition of own) {
        const earlier = elsewhere.find(
          (other) => takesExactly(other, definition.parameters) || other.subroutineTypes.length > 0,
        );
        if (earlier) {
          this.reporter.error(definition.location, `'${name}' is already defined`, noteAt(earlier.location, 'here'));
        }
        this.unitOf.set(definition, unit);
      }
      this.definitions.set(name, [...elsewhere, ...own]);
    }
  }

  private definitionOf(prototype: ShaderFunction): ShaderFunction {
    const { name, location, parameters } = prototype;
    const best = bestOverloads(this.stage.units[0].language, this.definitions.get(name) ?? [], parameters);
    const definition = best.length === 1 ? best[0] : undefined;
    const mismatch = definition && prototypeMismatch(definition, prototype);
    if (definition && mismatch) {
      this.reporter.error(location, `'${name}' is defined with ${mismatch}`, noteAt(definition.location, 'here'));
    }
    if (!definition && !this.copies.has(prototype)) {
      this.reporter.error(
        location,
        `'${signatureText(prototype)}' is called, but no ${this.stage.stage} shader defines it`,
      );
    }
    return definition ?? prototype;
  }

  private numberSubroutines(): void {
    const { subroutineCopies, reporter } = this;
    const taken = new Set<number>();
    for (const definition of this.unitOf.keys()) {
      const { subroutineTypes, subroutineIndex, location } = definition;
      if (subroutineTypes.length > 0) subroutineCopies.push(this.callee(definition));
      if (subroutineIndex === undefined) continue;
      if (taken.has(subroutineIndex)) reporter.error(location, `two subroutines have the index ${subroutineIndex}`);
      taken.add(subroutineIndex);
    }
    let next = 0;
    for (const copy of subroutineCopies) {
      while (taken.has(next)) next++;
      copy.subroutineIndex ??= next++;
    }
    for (const { subroutineType, used, location, name } of this.stage.variables) {
      if (!subroutineType || !used || this.subroutines(subroutineType).length > 0) continue;
      reporter.error(location, `'${name}' is called, but no subroutine has the type '${subroutineType}'`);
    }
  }
}

export function linkCode(stage: MergedStage, reporter: Reporter): GlslShader {
  return new CodeLinker(stage, reporter).link();
}
