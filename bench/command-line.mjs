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

/** For a command that takes only the names of what to run. With none, it runs all that are `known`. */
export function readNames(command, noun, known) {
  const usage = `Usage: npm run ${command} -- [${noun.toUpperCase()}...]

Each is one of ${known.join(', ')}. Name none to run them all.`;
  const { positionals, refuse } = readCommandLine(usage);
  const unknown = positionals.find((name) => !known.includes(name));
  if (unknown !== undefined) refuse(`There is no ${noun} "${unknown}".`);
  const isFullRun = positionals.length === 0;
  return { names: isFullRun ? known : positionals, isFullRun };
}
