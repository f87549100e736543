import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Picture } from '../../worker/report.js';
import { Panel } from '../controls.js';

export function PicturePanel({ picture, outdated }: { picture: Picture | undefined; outdated: boolean }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const drawn = picture && 'pixels' in picture ? picture : undefined;
  useLayoutEffect(() => {
    if (drawn) canvas.current?.getContext('2d')?.putImageData(new ImageData(drawn.pixels, drawn.size), 0, 0);
  }, [drawn]);
  return (
    <Panel name="picture" title="Picture" outdated={outdated}>
      {drawn && (
        <canvas
          ref={canvas}
          width={drawn.size}
          height={drawn.size}
          role="img"
          aria-label="What the emulated code draws"
        />
      )}
      {picture && 'reason' in picture && <p class="empty">{picture.reason}</p>}
    </Panel>
  );
}
