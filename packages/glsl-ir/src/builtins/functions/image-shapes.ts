import { coordinateCount, numericType, type BaseType, type ImageDim, type ImageType, type Type } from '@tepui/core';

export type ImageShape = Pick<ImageType, 'dim' | 'arrayed' | 'multisampled' | 'shadow'>;

/** The shape that a suffix of a type name such as `2DArrayShadow` spells. */
function parseShape(suffix: string): ImageShape {
  return {
    dim: (/Rect/.exec(suffix) ?? /\dD|Cube|Buffer/.exec(suffix))?.[0].toLowerCase() as ImageDim,
    arrayed: suffix.includes('Array'),
    multisampled: suffix.includes('MS'),
    shadow: suffix.includes('Shadow'),
  };
}

export const plainShapes = '1D 2D 3D Cube 2DRect 1DArray 2DArray CubeArray Buffer 2DMS 2DMSArray';
export const shadowShapes = '1DShadow 2DShadow CubeShadow 2DRectShadow 1DArrayShadow 2DArrayShadow CubeArrayShadow';

/** The float, int and uint types of each shape; a shadow shape has only the first. */
export function imageTypes(usage: ImageType['usage'], suffixes: string): ImageType[] {
  return suffixes.split(' ').flatMap((suffix) => {
    const shape = parseShape(suffix);
    const texels: BaseType[] = shape.shadow ? ['float'] : ['float', 'int', 'uint'];
    if (usage === 'storage' && suffixes === plainShapes) texels.push('int64', 'uint64');
    return texels.map((texel): ImageType => ({ kind: 'image', usage, ...shape, texel }));
  });
}

/** What a size query returns. A cube's faces are two-dimensional. */
export function sizeType({ dim, arrayed }: ImageShape): Type {
  return numericType('int', (dim === 'cube' ? 2 : coordinateCount(dim)) + Number(arrayed));
}

export function hasMipmaps({ dim, multisampled }: ImageShape): boolean {
  return dim !== 'rect' && dim !== 'buffer' && !multisampled;
}
