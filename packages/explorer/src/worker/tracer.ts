import type { AnyShader, Ir, Pass, Stage } from '@tepui/core';
import { printShader, Shader } from '@tepui/nir';
import type { Run, Trace } from './report.js';

function print(ir: Ir, shader: AnyShader): string {
  return shader instanceof Shader ? printShader(shader, { stableNames: true }) : ir.print(shader);
}

/** Keeps the text of each stage before and after every pass. */
export class Tracer {
  private readonly stages = new Map<Stage, { ir?: Ir; readonly texts: string[]; readonly runs: Run[] }>();

  around(entry: number, { ir }: Pass, shaders: readonly AnyShader[], run: () => boolean): boolean {
    const records = shaders.map((shader) => this.recordOf(ir, shader));
    const changed = run();
    records.forEach(({ texts, runs }, index) => {
      const before = texts.length - 1;
      const text = changed ? print(ir, shaders[index]) : texts[before];
      if (text !== texts[before]) texts.push(text);
      runs.push({ entry, before, after: texts.length - 1 });
    });
    return changed;
  }

  traces(): Trace[] {
    return [...this.stages].map(([stage, { texts, runs }]) => ({ stage, texts, runs }));
  }

  private recordOf(ir: Ir, shader: AnyShader) {
    const record = this.stages.get(shader.stage) ?? { texts: [], runs: [] };
    this.stages.set(shader.stage, record);
    if (record.ir !== ir) record.texts.push(print(ir, shader));
    record.ir = ir;
    return record;
  }
}
