#!/usr/bin/env node
/** The `cloth-sim` command. */
import { parseArgs } from 'node:util';
import { messageOf } from '../src/scene/errors.ts';
import { time } from '../src/scene/values.ts';
import { bake } from './bake.ts';
import { Terminal } from './terminal.ts';

const USAGE = `Usage: cloth-sim bake PAGE.html -o OUT.glb [OPTIONS]

Simulates the first <cloth-sim> of a page, and writes an animated GLB file.
The files that the page names are read from beside it.

  -o, --output FILE   The GLB file to write
  --duration SECONDS  How long to simulate. The default is 3
  --fps NUMBER        Frames a second. The default is 50
  --loop              Blend the end into the start
  --no-colliders      Leave out the colliders that the page draws
  -h, --help          Show this`;

function readArguments() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    allowNegative: true,
    options: {
      output: { type: 'string', short: 'o' },
      duration: { type: 'string', default: '3' },
      fps: { type: 'string', default: '50' },
      loop: { type: 'boolean' },
      colliders: { type: 'boolean', default: true },
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (values.help) return undefined;
  const [command, page, ...others] = positionals;
  const { output, loop, colliders } = values;
  if (command !== 'bake') throw new Error('The only command is bake.');
  if (!page || others.length > 0) throw new Error('Name one page.');
  if (!output || !/\.glb$/i.test(output))
    throw new Error('Name a file that ends in .glb, with -o.');
  const options = {
    duration: time(values.duration) ?? 0,
    fps: Number(values.fps),
    loop,
    colliders,
  };
  if (!(options.duration > 0))
    throw new Error(`--duration takes seconds above zero, not "${values.duration}".`);
  if (!(options.fps >= 1 && options.fps <= 240))
    throw new Error(`--fps takes a number from 1 to 240, not "${values.fps}".`);
  return { page, output, options };
}

async function run(terminal: Terminal): Promise<number> {
  let asked;
  try {
    asked = readArguments();
  } catch (cause) {
    terminal.note(`${messageOf(cause)}\n\n${USAGE}`);
    return 2;
  }
  if (!asked) return (console.log(USAGE), 0);
  try {
    const size = await bake(asked.page, asked.output, asked.options, terminal);
    terminal.note(`Wrote ${asked.output}, ${Math.ceil(size / 1000)} kB.`);
    return 0;
  } catch (cause) {
    terminal.note(messageOf(cause));
    return 1;
  }
}

// An open device would keep the process alive.
process.exit(await run(new Terminal(process.stderr)));
