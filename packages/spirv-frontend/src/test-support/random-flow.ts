/** Random structured control flow, as SPIR-V and as a graph that can be walked to say what it must do. */

const pick = (random, items) => items[random(items.length)];

/** Each block logs a state, which comes by a phi or from a block that dominates it, and which decides its branch. */
export function randomFlow(random, size) {
  const blocks = [];
  const block = () => {
    blocks.push({ id: blocks.length, targets: [] });
    return blocks.at(-1);
  };
  const end = (from, targets, merge = '') => Object.assign(from, { targets, merge });
  let budget = size;

  /** Fills from `start` until `next`. `exits` are the other blocks that it may leave to. */
  function region(start, next, exits, mayReturn) {
    let current = start;
    while (budget > 0 && random(5) > 0) {
      budget--;
      const after = block();
      pick(random, constructs)(current, after, exits, mayReturn);
      current = after;
    }
    const choice = random(8);
    if (choice === 0 && mayReturn) end(current, []);
    else end(current, [choice < 3 && exits.all.length > 0 ? pick(random, exits.all) : next]);
  }

  const constructs = [
    function conditionalExit(from, after, exits) {
      const targets = [after, exits.all.length > 0 ? pick(random, exits.all) : after];
      end(from, random(2) ? targets : targets.reverse());
    },
    function selection(from, after, exits, mayReturn) {
      const arms = [0, 1].map(() => (random(4) ? block() : after));
      end(from, arms, `OpSelectionMerge %b${after.id} None`);
      for (const arm of arms) {
        if (arm !== after) region(arm, after, { ...exits, all: [...exits.all, after] }, mayReturn);
      }
    },
    function cases(from, after, exits, mayReturn) {
      const targets = Array.from({ length: 1 + random(random(8) ? 4 : 20) }, block);
      const fallback = random(2) ? after : pick(random, targets);
      Object.assign(end(from, [fallback, ...targets], `OpSelectionMerge %b${after.id} None`), { isSwitch: true });
      const inner = { loop: exits.loop, all: [...exits.loop, after] };
      targets.forEach((target, i) => region(target, random(2) ? (targets[i + 1] ?? after) : after, inner, mayReturn));
    },
    function loop(from, after, _, mayReturn) {
      const header = block();
      end(from, [header]);
      if (random(6) === 0) {
        end(header, [header, after], `OpLoopMerge %b${after.id} %b${header.id} None`);
        return;
      }
      const [body, next, latch] = [block(), block(), block()];
      end(header, random(2) ? [body] : [body, after], `OpLoopMerge %b${after.id} %b${next.id} None`);
      region(body, next, { loop: [after, next], all: [after, next] }, mayReturn);
      region(next, latch, { loop: [], all: [] }, false);
      end(latch, random(2) ? [header, after] : [after, header]);
    },
  ];

  const [first, last] = [block(), block()];
  region(first, last, { loop: [], all: [] }, true);
  return { ...assembly(blocks), walk: (seed) => walk(first, seed) };
}

const nextState = (state, id) => (Math.imul(state, 1664525) + id + 1) >>> 0;

function successor({ targets, isSwitch }, state) {
  const choice = state >>> 16;
  if (isSwitch) return targets[choice % (targets.length + 1)] ?? targets[0];
  return targets[targets.length === 2 && choice % 2 === 1 ? 1 : 0];
}

function walk(first, seed) {
  const states = [];
  for (let block = first, state = seed; block; block = successor(block, state)) {
    states.push((state = nextState(state, block.id)));
  }
  return states;
}

function assembly(blocks) {
  const text = blocks.map((block) => {
    const { id, targets, merge = '', isSwitch } = block;
    const sources = blocks
      .filter((other) => other.targets.includes(block))
      .map((other) => `%s${other.id} %b${other.id}`);
    const inputs = id === 0 ? ['%seed %entry'] : sources;
    const input =
      inputs.length === 1 ? `OpCopyObject %uint ${inputs[0].split(' ')[0]}` : `OpPhi %uint ${inputs.join(' ')}`;
    const labels = targets.map((target) => `%b${target.id}`);
    const cases = labels.slice(1).map((label, i) => `${i + 1} ${label}`);
    const branch = ['OpReturn', `OpBranch ${labels[0]}`, `OpBranchConditional %even${id} ${labels.join(' ')}`];
    return `%b${id} = OpLabel %in${id} = ${input}
      %scaled${id} = OpIMul %uint %in${id} %multiplier %s${id} = OpIAdd %uint %scaled${id} %k${id + 1}
      %put${id} = OpFunctionCall %void %put %s${id}
      %high${id} = OpShiftRightLogical %uint %s${id} %k16
      %choice${id} = OpUMod %uint %high${id} %k${isSwitch ? targets.length + 1 : 2}
      %even${id} = OpIEqual %bool %choice${id} %c0
      ${merge} ${isSwitch ? `OpSwitch %choice${id} ${labels[0]} ${cases.join(' ')}` : branch[targets.length]}`;
  });
  const numbers = Array.from({ length: blocks.length + 32 }, (_, i) => `%k${i} = OpConstant %uint ${i}`);
  return {
    code: `OpBranch %b0 ${text.join('\n')}`,
    declarations: `%multiplier = OpConstant %uint 1664525 ${numbers.join(' ')}`,
  };
}
