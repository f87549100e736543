/** The state that VideoCore IV leaves to the shader must give the pictures of Mesa's Vulkan driver. */
import { createVulkanDevice } from '@tepui/shader-runner';
import { createVc4Device } from '@tepui/simulator';
import { attempt, type Suite } from '../suite.js';
import { compareDevices } from '../vc4/draw-scene.js';
import { stateCases } from '../vc4/state-cases.js';

export const vc4State: Suite = {
  name: 'vc4-state',
  run({ sample }) {
    const [vc4, mesa] = [createVc4Device(), createVulkanDevice()];
    return sample(stateCases(), 7).map((it) => attempt(it.name, () => void compareDevices(it, vc4, mesa)));
  },
};
