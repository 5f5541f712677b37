/** The sewing patterns of GarmentCode, and of Garment-Pattern-Generator before it. `docs/patterns.md` has the format. */
import type { Pattern, PatternPanel, Stitch } from '../../mesh/pattern.ts';
import { ClothError, messageOf } from '../../scene/errors.ts';
import { limit } from '../limits.ts';
import { noSuchNames, quote } from '../reading.ts';
import { decodeText } from '../text.ts';
import { fault, listIn, objectIn, type Fields } from './fields.ts';
import { readPanel, type Conventions } from './panel.ts';

const MOST_PANELS = 256;

function parse(bytes: Uint8Array): Fields {
  try {
    return JSON.parse(decodeText(bytes)) as Fields;
  } catch (cause) {
    throw new ClothError('format', `The pattern is not valid JSON: ${messageOf(cause)}`);
  }
}

function conventionsOf(properties: Fields): Conventions {
  const { units_in_meter: units, curvature_coords: coordinates = 'relative' } = properties;
  if (typeof units !== 'number' || !(units > 0)) {
    throw fault(
      'properties.units_in_meter',
      'must be a number above zero, such as 100 for centimetres',
    );
  }
  if (coordinates !== 'relative' && coordinates !== 'absolute') {
    throw fault('properties.curvature_coords', 'must be "relative" or "absolute"');
  }
  return {
    metres: 1 / units,
    isAbsolute: coordinates === 'absolute',
    isCentred: Boolean(properties.normalize_panel_translation),
  };
}

function readStitches(listed: unknown[], panels: readonly PatternPanel[]): Stitch[] {
  const names = panels.map(({ names: [name] }) => name);
  const takenBy = new Map<string, number>();
  return listed.map((value, n) => {
    const where = `stitch ${n}`;
    const [first, second, ...flags] = listIn(value, where);
    if (flags.some((flag) => flag !== 'right_wrong')) {
      throw fault(where, 'must have two sides, and after them only "right_wrong"');
    }
    const sides = [first, second].map((side) => {
      const { panel: name, edge } = objectIn(side, `a side of ${where}`) as {
        panel: string;
        edge: number;
      };
      const panel = names.indexOf(name);
      if (panel < 0)
        throw fault(where, `names the panel ${quote(String(name))}, which is not there`);
      const { length } = panels[panel].edges;
      const called = `edge ${JSON.stringify(edge)} of panel ${quote(name)}`;
      if (!(Number.isInteger(edge) && edge >= 0 && edge < length)) {
        throw fault(where, `names ${called}, which has ${length} edges, counted from 0`);
      }
      if (takenBy.has(called))
        throw fault(where, `names ${called}, which stitch ${takenBy.get(called)} has taken`);
      takenBy.set(called, n);
      return { panel, edge, called };
    });
    return {
      name: `${where} (${sides[0].called} to ${sides[1].called})`,
      sides: sides.map(({ panel, edge }) => ({ panel, edge })),
      isParallel: flags.length > 0,
    };
  });
}

/** With `names`, only the panels that have one of them, and the stitches among those. */
export function readPattern(bytes: Uint8Array, names: readonly string[] = []): Pattern {
  const json = parse(bytes);
  const pattern = objectIn(json.pattern, '"pattern"');
  const conventions = conventionsOf(objectIn(json.properties, '"properties"'));
  const entries = Object.entries(objectIn(pattern.panels, '"panels"'));
  limit(entries.length, MOST_PANELS, 'panels');
  if (entries.length === 0) throw new ClothError('empty', 'The pattern has no panels.');
  const all = entries.map(([name, panel]) => readPanel(name, panel, conventions));
  const stitches = readStitches(listIn(pattern.stitches ?? [], '"stitches"'), all);

  const known = all.flatMap((panel) => panel.names);
  const missing = names.filter((name) => !known.includes(name));
  if (missing.length > 0) throw noSuchNames('pattern', missing, known);
  const panels = all.filter(
    (panel) => names.length === 0 || panel.names.some((name) => names.includes(name)),
  );
  const renumbered = stitches.map((stitch) => ({
    ...stitch,
    sides: stitch.sides.map(({ panel, edge }) => ({ panel: panels.indexOf(all[panel]), edge })),
  }));
  return {
    panels,
    stitches: renumbered.filter(({ sides }) => sides.every(({ panel }) => panel >= 0)),
  };
}
