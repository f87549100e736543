/** Reads AmberScript: the files that start with `#!amber`. */
import { TestSkip } from '../../outcome.js';
import { AmberBuffer } from '../buffer.js';
import { defaultColorType } from '../data-types.js';
import { atLine, failureAt, Reader, type Excerpt } from '../reader.js';
import { Pipeline, type Script, type Step } from '../script.js';
import { bindingLines } from './bindings.js';
import { readBuffer, readImage, readSampler } from './buffers.js';
import { commands } from './commands.js';
import { Declarations } from './declarations.js';
import { needs, readShader, shaderLines } from './shaders.js';
import { stateLines } from './state.js';
import { readStruct } from './types.js';

type Lines = Record<string, () => unknown>;

/** Reads one line by the entry for its first word. */
function readLine(reader: Reader, lines: Lines): void {
  const hole = /^\$?\{\w+\}$/.exec(reader.peek() ?? '');
  if (hole) throw new TestSkip(`needs ${hole[0]} to be filled in: it is a template for tests`);
  atLine(reader.here(), reader.oneOf(lines, 'a command'));
  reader.endLine();
}

function readPipeline(declared: Declarations, name: string, pipeline: Pipeline): void {
  const { reader } = declared;
  const lines = {
    ...shaderLines(declared, pipeline),
    ...bindingLines(declared, pipeline),
    ...stateLines(reader, pipeline),
    SET: needs('OpenCL C'),
  };
  reader.endLine();
  reader.untilEnd(() => readLine(reader, lines));
  const first = pipeline.kind === 'compute' ? 'compute' : 'vertex';
  if (!pipeline.shaders.has(first)) throw failureAt(pipeline.line, `the pipeline has no ${first} shader`);
  pipeline.sizeAttachments();
  declared.pipelines.set(name, pipeline);
}

/** The commands that run, as lines that add to `steps`. */
function stepLines(declared: Declarations, steps: Step[]): Lines {
  const entries = Object.entries(commands(declared));
  return Object.fromEntries(
    entries.map(([name, read]) => [name, () => steps.push({ line: declared.reader.here(), action: read() })]),
  );
}

function declarationLines(declared: Declarations, { requirements, steps }: Script): Lines {
  const { reader, pipelines } = declared;
  const require = () => requirements.push(reader.word('a name'));
  const rayTracing = needs('ray tracing');
  return {
    DEVICE_FEATURE: require,
    DEVICE_PROPERTY: require,
    DEVICE_EXTENSION: require,
    // These two are about Amber's own use of Vulkan.
    INSTANCE_EXTENSION: () => reader.word('an extension'),
    SET: () => reader.expect('ENGINE_DATA').expect('fence_timeout_ms').count(),
    VIRTUAL_FILE: () =>
      declared.virtualFiles.set(reader.newName(declared.virtualFiles, 'a virtual file'), reader.verbatim()),
    SHADER: () => readShader(declared),
    STRUCT: () => readStruct(reader, declared.structs),
    BUFFER: () => readBuffer(declared),
    IMAGE: () => readImage(declared),
    SAMPLER: () => readSampler(declared),
    ACCELERATION_STRUCTURE: rayTracing,
    PIPELINE() {
      if (reader.accept('raytracing') || reader.accept('ray_tracing')) rayTracing();
      const kind = reader.oneOf({ compute: 'compute', graphics: 'graphics' } as const, 'compute or graphics');
      readPipeline(declared, reader.newName(pipelines, 'a pipeline'), new Pipeline(kind, reader.here()));
    },
    DERIVE_PIPELINE() {
      const name = reader.newName(pipelines, 'a pipeline');
      readPipeline(declared, name, reader.expect('FROM').named(pipelines, 'a pipeline').derive(reader.here()));
    },
    REPEAT() {
      const [line, count] = [reader.here(), reader.count(undefined, 1)];
      const body: Step[] = [];
      const lines = stepLines(declared, body);
      reader.untilEnd(() => readLine(reader, lines));
      const action: Step['action'] = (session) => {
        for (let round = 0; round < count; round++) session.run(body);
      };
      steps.push({ line, action });
    },
  };
}

export function parseAmberScript(source: Excerpt): Script {
  const reader = new Reader(source);
  const declared = new Declarations(reader);
  const script: Script = { requirements: [], pipelines: [], steps: [] };
  const lines = { ...declarationLines(declared, script), ...stepLines(declared, script.steps) };
  while (reader.skipLines()) readLine(reader, lines);

  const framebuffer = declared.buffers.get('framebuffer') ?? new AmberBuffer('framebuffer', defaultColorType());
  for (const pipeline of declared.pipelines.values()) {
    script.pipelines.push(pipeline);
    if (pipeline.kind === 'compute' || pipeline.colors.size > 0) continue;
    pipeline.colors.set(0, { buffer: framebuffer, level: 0 });
    pipeline.sizeAttachments();
  }
  return script;
}
