/** Shaders that stand in for the stages that a compatibility-profile program leaves to OpenGL. They do no lighting. */
import type { Source } from '@tepui/compiler';
import type { Stage } from '@tepui/core';

const textureCoordinates = [0, 1, 2, 3, 4, 5, 6, 7].map((unit) => `gl_TexCoord[${unit}] = gl_MultiTexCoord${unit};`);

const vertexShader = `
void main() {
  gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex;
  gl_ClipVertex = gl_Vertex;
  gl_FrontColor = gl_BackColor = gl_Color;
  gl_FrontSecondaryColor = gl_BackSecondaryColor = gl_SecondaryColor;
  gl_FogFragCoord = abs(gl_Vertex.z);
  ${textureCoordinates.join('\n  ')}
}`;

const fragmentShader = 'void main() { gl_FragColor = gl_Color; }';

export function fixedFunctionStandIns(present: readonly Stage[]): Source[] {
  const standIns = [
    { name: 'fixed-function.vert', stage: 'vertex', text: vertexShader },
    { name: 'fixed-function.frag', stage: 'fragment', text: fragmentShader },
  ] as const;
  return standIns.filter(({ stage }) => !present.includes(stage));
}
