/** Whether another user could have written a file. Windows has no such owners and modes, and keeps caches private. */
import { lstatSync, statSync, type Stats } from 'node:fs';
import { dirname } from 'node:path';

const writableByOthers = 0o022;
const sticky = 0o1000;

export function isOursAlone({ uid, mode }: Stats): boolean {
  return !process.geteuid || (uid === process.geteuid() && (mode & writableByOthers) === 0);
}

/** A folder that is not there yet counts, if nobody else could make it. `folder` is absolute. */
export function isPrivateFolder(folder: string): boolean {
  const entry = statSync(folder, { throwIfNoEntry: false });
  return (!entry || isOursAlone(entry)) && isSafeWay(folder);
}

/** Only we and root can change where the path leads. In a sticky folder, as `/tmp` is, others can only add names. */
function isSafeWay(path: string): boolean {
  if (!process.geteuid || path === dirname(path)) return true;
  const entry = lstatSync(path, { throwIfNoEntry: false });
  if (entry && entry.uid !== 0 && entry.uid !== process.geteuid()) return false;
  if (entry?.isDirectory() && entry.mode & writableByOthers && !(entry.mode & sticky)) return false;
  return isSafeWay(dirname(path));
}
