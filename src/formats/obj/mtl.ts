/** The text of an MTL file, as materials. */
import { pointAt, type Vector } from '../../geometry/vector.ts';
import {
  PLAIN,
  saturate,
  type Material,
  type Picture,
  type TextureMap,
} from '../../mesh/material.ts';
import { byteToLinear } from '../../scene/values.ts';
import { quote } from '../reading.ts';
import { Fields, toNumber } from './fields.ts';

/** What follows each keyword of one material. */
export type Statements = Map<string, string>;

/** How many values each option of a map takes at most. All but the first are numbers. */
const OPTIONS: Record<string, number> = { '-o': 3, '-s': 3, '-t': 3, '-mm': 2 };
const OPTION = /^(-(?:o|s|t|mm|blend[uv]|bm|boost|cc|clamp|imfchan|texres|type|colorspace))\s+/i;

/** Many programs list a normal map as a bump map. Only its name tells it from a map of heights. */
const NORMAL_MAP = /norm|nrm|[-_. ](n|nor|nml)[-_.]/i;

export function scanMtl(text: string): Map<string, Statements> {
  const materials = new Map<string, Statements>();
  let current: Statements | undefined;
  for (const fields = new Fields(text); fields.nextLine();) {
    if (!fields.next()) continue;
    const keyword = fields.field.toLowerCase();
    let rest = fields.rest();
    // No number or picture's name ends in a backslash.
    while (keyword !== 'newmtl' && rest.endsWith('\\') && fields.nextLine()) {
      rest = `${rest.slice(0, -1)} ${fields.rest()}`.trim();
    }
    if (keyword === 'newmtl') materials.set(rest, (current = new Map<string, string>()));
    else current?.set(keyword, rest);
  }
  return materials;
}

/** Options come first. The rest is the file's name, which may hold spaces. */
function parseMap(statement: string) {
  const options = new Map<string, string[]>();
  let rest = statement;
  for (let match; (match = OPTION.exec(rest));) {
    const [name, values] = [match[1].toLowerCase(), [] as string[]];
    rest = rest.slice(match[0].length);
    while (values.length < (OPTIONS[name] ?? 1)) {
      const value = /^(\S+)\s+/.exec(rest);
      if (!value || (values.length > 0 && Number.isNaN(toNumber(value[1])))) break;
      values.push(value[1]);
      rest = rest.slice(value[0].length);
    }
    options.set(name, values);
  }
  const number = (name: string, k: number, otherwise: number) => {
    const value = toNumber(options.get(name)?.[k] ?? '');
    return Number.isFinite(value) ? value : otherwise;
  };
  const [su, sv, ou, ov] = [
    number('-s', 0, 1),
    number('-s', 1, 1),
    number('-o', 0, 0),
    number('-o', 1, 0),
  ];
  const wrap = options.get('-clamp')?.[0]?.toLowerCase() === 'on' ? 'clamp-to-edge' : 'repeat';
  const placing: Omit<TextureMap, 'picture'> = { wrap: [wrap, wrap] };
  if (su !== 1 || sv !== 1 || ou !== 0 || ov !== 0) {
    // Here v points up, and in a transform it points down.
    placing.transform = { offset: [ou, 1 - sv - ov], rotation: 0, scale: [su, sv] };
  }
  return { path: rest.replace(/(?<=\.\w{3,4})\s+#.*/, ''), placing, strength: number('-bm', 0, 1) };
}

const isBlack = (color?: Vector) => color?.every((value) => value === 0);

/** A colour with a channel above this was written as three bytes. One a little over 1 is only too bright. */
const BRIGHTEST = 10;
const MAP = /^(map_.*|bump|disp|decal|refl|norm)$/;

/** Colours are taken as linear, as Blender writes them, and bytes as sRGB. `ignore` is told of each map that is not used. */
export async function materialOf(
  name: string,
  statements: Statements,
  pictureOf: (path: string) => Promise<Picture | undefined>,
  ignore: (what: string) => void,
): Promise<Material> {
  const numbers = (keyword: string) =>
    (statements.get(keyword) ?? '')
      .replace(/#.*/, '')
      .split(/\s+/)
      .map(toNumber)
      .filter(Number.isFinite);
  const number = (keyword: string) => numbers(keyword).at(0);
  const color = (keyword: string) => {
    const [r, g = r, b = r] = numbers(keyword);
    if (r === undefined) return undefined;
    const areBytes = keyword !== 'ke' && Math.max(r, g, b) > BRIGHTEST;
    return pointAt(
      [r, g, b].map((value) => saturate(areBytes ? byteToLinear(value) : value)),
      0,
    );
  };
  const mapOf = (keyword: string) => {
    const map = parseMap(statements.get(keyword) ?? '');
    return map.path ? map : undefined;
  };
  const bump = ['map_bump', 'bump'].map(mapOf).find((map) => map && NORMAL_MAP.test(map.path));
  const named = {
    color: mapOf('map_kd'),
    normal: mapOf('norm') ?? mapOf('map_kn') ?? bump,
    emissive: mapOf('map_ke'),
  };
  const used = Object.values(named).map((map) => map?.path);
  for (const keyword of statements.keys()) {
    const path = MAP.test(keyword) && mapOf(keyword)?.path;
    if (path && !used.includes(path)) ignore(`the picture ${quote(path)} as ${keyword}`);
  }
  const maps: Material['maps'] = {};
  await Promise.all(
    (['color', 'normal', 'emissive'] as const).map(async (slot) => {
      const map = named[slot];
      const picture = map && (await pictureOf(map.path));
      if (picture) maps[slot] = { picture, ...map.placing };
    }),
  );

  // Maya writes black where a map takes a colour's place, and some write 0 where they mean opaque.
  const factor = (keyword: string, map: unknown, otherwise: Vector) =>
    map && isBlack(color(keyword) ?? [0, 0, 0]) ? PLAIN.color : (color(keyword) ?? otherwise);
  const alpha = saturate(number('d') ?? 1 - (number('tr') ?? 0)) || 1;
  const isCutOut = maps.color && mapOf('map_d')?.path === named.color?.path;
  const shininess = isBlack(color('ks')) ? undefined : number('ns');
  const roughness = saturate(
    number('pr') ??
      (shininess === undefined ? PLAIN.roughness : 1 - Math.sqrt(saturate(shininess / 1000))),
  );
  const sheen = color('ps');
  return {
    ...PLAIN,
    name,
    color: factor('kd', named.color, PLAIN.color),
    alpha,
    alphaMode: alpha < 1 || isCutOut ? 'BLEND' : 'OPAQUE',
    metallic: saturate(number('pm') ?? 0),
    roughness,
    emissive:
      named.emissive && !maps.emissive
        ? PLAIN.emissive
        : factor('ke', maps.emissive, PLAIN.emissive),
    normalScale: named.normal?.strength ?? 1,
    ...(sheen && { sheen: { color: sheen, roughness } }),
    maps,
  };
}
