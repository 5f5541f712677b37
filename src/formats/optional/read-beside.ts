import { ClothError } from '../../scene/errors.ts';
import { readSideFile } from '../side-files.ts';

const isOnDisk = (reference: string, base?: string) =>
  URL.canParse(reference, base) && new URL(reference, base).protocol === 'file:';

/** `readSideFile`, but a file from elsewhere may not name one on the disk, which an export would give away. */
export const readBeside: typeof readSideFile = async (reference, base, ...rest) => {
  if (!isOnDisk(base) && isOnDisk(reference)) {
    throw new ClothError(
      'fetch',
      'Only a file that was read from the disk may name another there.',
    );
  }
  return readSideFile(reference, base, ...rest);
};
