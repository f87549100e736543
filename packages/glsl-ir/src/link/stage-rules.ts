/** What the sources of one stage must agree on, beyond each global by itself. */
import { memberName } from '../checker/names.js';
import type { InterfaceBlock, Variable } from '../ir/index.js';
import type { Reporter } from '../source/reporter.js';
import type { GlslUnit } from '../unit.js';
import { locationAspect, membersMismatch, variableMismatch, varyingAspects } from './declarations.js';
import { reportMismatch } from './mismatch.js';

/** Input and output blocks are compared as wholes, before their members are merged one by one. */
export function checkBlocks(units: readonly GlslUnit[], reporter: Reporter): void {
  const first = new Map<string, InterfaceBlock>();
  for (const [key, block] of units.flatMap(({ contents }) => [...contents.blocks])) {
    const earlier = first.get(key);
    if (!earlier) first.set(key, block);
    if (!earlier || block.packing) continue;
    const mismatch =
      membersMismatch(earlier, block, [...varyingAspects, locationAspect]) ??
      (earlier.instanceName === block.instanceName ? undefined : 'has another instance name');
    if (mismatch) reportMismatch(reporter, earlier, block, mismatch);
  }
  for (const storage of ['in', 'out'] as const) {
    checkPerVertexUse(first.get(`${storage} gl_PerVertex`), units, storage, reporter);
  }
}

const perVertexNames =
  /^gl_(Position|PointSize|C(lip|ull)Distance|ClipVertex|(Front|Back).*Color|TexCoord|FogFragCoord)$/;

/** Once one shader declares `gl_PerVertex`, all that use its members on that interface must. */
export function checkPerVertexUse(
  declared: InterfaceBlock | undefined,
  units: readonly GlslUnit[],
  storage: 'in' | 'out',
  reporter: Reporter,
): void {
  const used = declared && undeclaredPerVertexUse(units, storage);
  if (used) reportMismatch(reporter, declared, used, "is used without declaring 'gl_PerVertex' as another shader does");
}

/** A member of `gl_PerVertex` that a unit uses without declaring the block. */
export function undeclaredPerVertexUse(units: readonly GlslUnit[], storage: 'in' | 'out'): Variable | undefined {
  return units
    .flatMap(({ contents }) => (contents.blocks.has(`${storage} gl_PerVertex`) ? [] : contents.variables))
    .find((variable) => variable.storage === storage && variable.used && perVertexNames.test(variable.name));
}

/** A member of a block with no instance name is a global name, which nothing else may have. */
export function checkExposedNames(variables: readonly Variable[], reporter: Reporter): void {
  const owners = new Map<string, Variable>();
  for (const variable of variables) {
    const { block, builtin } = variable;
    if (builtin || block?.instanceName) continue;
    for (const named of block?.packing ? block.members : [variable]) {
      const owner = owners.get(memberName(named)) ?? variable;
      owners.set(memberName(named), owner);
      if (owner.block?.name === block?.name) continue;
      reportMismatch(
        reporter,
        owner,
        { name: memberName(named), location: named.location },
        'belongs to another block, or to none, elsewhere',
      );
    }
  }
}

/** A global may have an initialiser in several sources only if all are one constant. */
export function checkInitializers(units: readonly GlslUnit[], reporter: Reporter): void {
  const first = new Map<string, Variable>();
  for (const variable of units.flatMap(({ contents }) => contents.initialized)) {
    const earlier = first.get(variable.name);
    if (!earlier) {
      first.set(variable.name, variable);
    } else if (!earlier.value || !variable.value) {
      reportMismatch(reporter, earlier, variable, 'has several initialisers, which must all be constant');
    } else if (earlier.storage === 'const' || variable.storage === 'const') {
      const mismatch = variableMismatch(earlier, variable, []);
      if (mismatch) reportMismatch(reporter, earlier, variable, mismatch);
    }
  }
}

/** Once one shader declares `gl_FragCoord`, all that use it must. */
export function checkFragCoord(units: readonly GlslUnit[], reporter: Reporter): void {
  const uses = units.flatMap(({ contents }) =>
    contents.variables
      .filter(({ name }) => name === 'gl_FragCoord')
      .map((variable) => ({ variable, declared: contents.redeclared.has(variable) })),
  );
  const declaring = uses.find(({ declared }) => declared);
  const other = uses.find(({ variable, declared }) => variable.used && !declared);
  if (declaring && other) {
    reportMismatch(reporter, declaring.variable, other.variable, 'is used without being declared as in another shader');
  }
}
