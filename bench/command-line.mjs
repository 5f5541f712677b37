/** Reads a command's arguments, and answers `--help` and mistakes with its usage. */
import { parseArgs } from 'node:util';

/** `options` are those of `parseArgs`. `refuse` ends the command over a value that it cannot take. */
export function readCommandLine(usage, options) {
  const refuse = (problem) => {
    console.error(`${problem}\n\n${usage}`);
    process.exit(2);
  };
  let parsed;
  try {
    parsed = parseArgs({
      allowPositionals: true,
      options: { ...options, help: { type: 'boolean' } },
    });
  } catch (error) {
    refuse(error.message);
  }
  if (parsed.values.help) {
    console.log(usage);
    process.exit(0);
  }
  return { ...parsed, refuse };
}
