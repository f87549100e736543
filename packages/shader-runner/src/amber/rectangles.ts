/** The positions that Amber makes for a rectangle and a grid. Their order decides winding, and `gl_VertexIndex`. */

export type Rectangle = readonly [x: number, y: number, width: number, height: number];

/** From pixels to normalized device coordinates. */
export function fromPixels([x, y, width, height]: Rectangle, frame: { width: number; height: number }): Rectangle {
  const scaled = (value: number, extent: number): number => 2 * Math.fround(value / extent);
  return [
    scaled(x, frame.width) - 1,
    scaled(y, frame.height) - 1,
    scaled(width, frame.width),
    scaled(height, frame.height),
  ];
}

/** A strip of two triangles. */
export function rectanglePositions([x, y, width, height]: Rectangle): number[] {
  return [x, y + height, x, y, x + width, y + height, x + width, y];
}

/** A list of two triangles for each cell, row by row. */
export function gridPositions([x, y, width, height]: Rectangle, columns: number, rows: number): number[] {
  return Array.from({ length: columns * rows }, (_, cell) => {
    const [column, row] = [cell % columns, Math.floor(cell / columns)];
    const [x0, x1] = [column, column + 1].map((edge) => x + (width / columns) * edge);
    const [y0, y1] = [row, row + 1].map((edge) => y + (height / rows) * edge);
    return [x1, y1, x0, y1, x0, y0, x1, y1, x0, y0, x1, y0];
  }).flat();
}
