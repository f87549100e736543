import picomatch from 'picomatch';

export function fileFilter({ files, ignore }: { files?: string[]; ignore: string[] }): (path: string) => boolean {
  return picomatch(files ?? '**', { dot: true, ignore });
}
