/** The directives that change the language as the parser passes them. */
import { didYouMean } from '@tepui/core/unstable';
import { extensionGate, extensionNames, withImplied } from '../language/extensions.js';
import { isLacking } from '../language/lacking.js';
import type { Directive } from '../preprocessor/preprocessor.js';
import { pragmaSpelling } from '../preprocessor/stage-pragma.js';
import type { Token } from '../source/token.js';
import type { Context } from './context.js';

const behaviours = ['require', 'enable', 'warn', 'disable'];

export function obeyDirective(c: Context, directive: Directive, inFunction: boolean): void {
  if (directive.name.text === 'extension') obeyExtension(c, directive);
  if (directive.name.text === 'pragma') obeyPragma(c, directive, inFunction);
}

function obeyExtension(c: Context, { name: directive, operands, index }: Directive): void {
  const [name, colon, behaviour] = operands;
  if (operands.length !== 4 || name.kind !== 'identifier' || colon.kind !== ':') {
    c.error(directive, "expected '#extension name : behaviour'");
    return;
  }
  if (!behaviours.includes(behaviour.text)) {
    c.error(behaviour, `unknown behaviour '${behaviour.text}'`, `the behaviours are ${behaviours.join(', ')}`);
    return;
  }
  if (index > 0 && !c.followsGlslc) c.reporter.tolerate(directive, "'#extension' should come before all declarations");
  c.builtinOverloads.clear();
  if (name.text !== 'all') {
    setBehaviour(c, name, behaviour.text);
    return;
  }
  if (behaviour.text === 'require' || behaviour.text === 'enable') {
    c.error(behaviour, `'all' takes only 'warn' and 'disable'`);
    return;
  }
  for (const extension of extensionNames()) {
    const gate = extensionGate(extension, c.options.extensions);
    if (gate && c.has(gate)) switchExtension(c, extension, behaviour.text);
  }
}

function setBehaviour(c: Context, name: Token, behaviour: string): void {
  const gate = extensionGate(name.text, c.options.extensions);
  if (gate && c.has(gate)) {
    switchExtension(c, name.text, behaviour);
    return;
  }
  const subject = `extension '${name.text}'`;
  const message = gate ? c.refusal(subject, gate) : `${subject} is not supported`;
  const hint = gate ? undefined : didYouMean(name.text, extensionNames());
  if (behaviour === 'require') c.reporter.stop(isLacking(name.text) ? 'unsupported' : 'invalid', name, message, hint);
  c.reporter.warn(name, message, hint);
}

function switchExtension(c: Context, fullName: string, behaviour: string): void {
  const { language, warnedExtensions } = c;
  for (const name of withImplied(fullName.slice('GL_'.length))) {
    if (behaviour === 'disable') language.extensions.delete(name);
    else language.extensions.add(name);
    if (behaviour === 'warn') warnedExtensions.add(name);
    else warnedExtensions.delete(name);
  }
}

/** GLSL says to ignore unknown pragmas. These are the ones that we obey, or that other compilers give a meaning to. */
function obeyPragma(c: Context, { name, operands }: Directive, inFunction: boolean): void {
  const { language } = c;
  const text = operands
    .map((token) => token.text)
    .join(' ')
    .trimEnd();
  if (inFunction && /^(debug|optimize) \( o(n|ff) \)/.test(text)) {
    c.error(name, `'#pragma ${operands[0].text}' is not allowed inside a function`);
  }
  const stage = /^shader_stage \( (\w+) \)$/.exec(text)?.[1];
  if (stage && stage !== pragmaSpelling(language.stage)) {
    c.reporter.ignore(name, `this pragma has no effect: the source is read as a ${language.stage} shader`);
  } else if (text === 'use_vulkan_memory_model' && language.api === 'vulkan') {
    c.unit.layout.memoryModel = 'vulkan';
  } else if (text === 'STDGL invariant ( all )' && language.atLeast(120, 100)) {
    makeAllInvariant(c, name);
  } else if (/^(STDGL|invariant)\b/.test(text)) {
    c.reporter.ignore(name, 'this pragma has no effect', "from GLSL 1.20 on there is '#pragma STDGL invariant(all)'");
  }
}

function makeAllInvariant(c: Context, at: Token): void {
  const { language } = c;
  if (language.stage === 'fragment' && (language.version === 120 || language.atLeast(Infinity, 300))) {
    c.error(at, `a fragment shader cannot use 'invariant(all)' in ${language.name}`);
  }
  c.invariantAll = true;
}
