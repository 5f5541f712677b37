/**
 * An export is one file, and OBJ keeps materials in others. So its MTL file and pictures follow the
 * faces as comments, `#@ NAME LINE`, which `libraries.ts` reads and every other program skips.
 */
import { pointAt } from '../../geometry/vector.ts';
import type { Material, Picture, TextureMap } from '../../mesh/material.ts';
import { same } from '../../scene/scene.ts';
import { toBase64Lines } from '../base64.ts';
import { Numbering, valuesAt, type ExportMesh } from '../export-mesh.ts';
import { ATTACHED } from './scan.ts';
import { toSrgb } from './srgb.ts';

const LIBRARY = 'cloth.mtl';
const KEYWORDS = { color: 'map_Kd', normal: 'norm', emissive: 'map_Ke' } as const;

const HEADER = [
  '# Made by cloth-sim, in metres with +Y up.',
  `# The lines that start with "${ATTACHED.trim()}" hold ${LIBRARY}, and its pictures in base64.`,
  `mtllib ${LIBRARY}`,
];

/** Nine digits bring back any f32. */
const print = (values: readonly number[], digits = 9) =>
  values.map((value) => Number(value.toPrecision(digits))).join(' ');

/**
 * The transform that goes into the texture coordinates. MTL cannot turn a picture, and many programs
 * cannot scale one, so its options are only for maps that differ.
 */
function bakedOf({ maps: { color, normal, emissive } }: Material): TextureMap['transform'] {
  const transform = color?.transform;
  const isShared = [normal, emissive].every((map) => !map || same(map.transform, transform));
  return isShared || transform?.rotation ? transform : undefined;
}

function bake([u, up]: number[], transform: TextureMap['transform']): number[] {
  if (!transform) return [u, up];
  const { offset, rotation, scale } = transform;
  const [x, y] = [scale[0] * u, scale[1] * (1 - up)];
  const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
  return [offset[0] + cos * x + sin * y, 1 - (offset[1] - sin * x + cos * y)];
}

function optionsOf({ wrap, transform }: TextureMap, isBaked: boolean): string {
  const clamp = wrap.every((way) => way === 'clamp-to-edge') ? '-clamp on ' : '';
  if (!transform || isBaked) return clamp;
  const { offset, scale } = transform;
  return `${clamp}-s ${print([...scale, 1])} -o ${print([offset[0], 1 - scale[1] - offset[1], 0])} `;
}

function describe(material: Material, fileOf: (picture: Picture) => string): string[] {
  const { color, alpha, alphaMode, roughness, metallic, emissive, sheen, maps } = material;
  const baked = bakedOf(material);
  const fits = (map?: TextureMap) =>
    map && (baked ? same(map.transform, baked) : !map.transform?.rotation);
  const lines = [
    `Kd ${print(color, 6)}`,
    'Ks 0.04 0.04 0.04',
    `Ns ${print([1000 * (1 - roughness) ** 2], 6)}`,
    `Pr ${print([roughness], 6)}`,
    // These factors only scale maps that MTL has no place for.
    `Pm ${print([maps.metallicRoughness ? 0 : metallic], 6)}`,
    ...(sheen && !maps.sheenColor ? [`Ps ${print(sheen.color, 6)}`] : []),
    ...(!maps.emissive || fits(maps.emissive) ? [`Ke ${print(emissive, 6)}`] : []),
    `d ${alphaMode === 'BLEND' ? print([alpha], 6) : 1}`,
    'illum 2',
  ];
  for (const slot of ['color', 'normal', 'emissive'] as const) {
    const map = maps[slot];
    if (!map || !fits(map)) continue;
    const value = optionsOf(map, baked !== undefined) + fileOf(map.picture);
    const { normalScale } = material;
    const strength =
      slot === 'normal' && normalScale !== 1 ? `-bm ${print([normalScale], 6)} ` : '';
    lines.push(`${KEYWORDS[slot]} ${strength}${value}`);
    if (slot === 'color' && alphaMode !== 'OPAQUE') lines.push(`map_d ${value}`);
  }
  return lines;
}

/** The text, in parts. An object for each piece. */
export function writeObj(pieces: readonly ExportMesh[]): string[] {
  const parts: string[] = [];
  const write = (lines: readonly string[]) =>
    lines.length > 0 && parts.push(`${lines.join('\n')}\n`);
  const library: string[] = [];
  const files = new Map<Picture, string>();
  const fileOf = (picture: Picture) => {
    const extension = picture.mimeType.replace('image/', '').replace('jpeg', 'jpg');
    if (!files.has(picture)) files.set(picture, `cloth-${files.size + 1}.${extension}`);
    return files.get(picture) ?? '';
  };
  const names = new Set<string>();
  const isColored = pieces.some(({ colors }) => colors);
  const before = { v: 1, vt: 1, vn: 1 };

  write(HEADER);
  for (const { name, positions, indices, uvs, colors, normals, parts } of pieces) {
    const lists = { v: new Numbering(), vt: new Numbering(), vn: new Numbering() };
    const indexOf = (list: keyof typeof lists, text: string) => before[list] + lists[list].of(text);
    const vertexAt = (corner: number) => {
      const point = print(pointAt(positions, indices[corner]));
      if (!isColored) return point;
      return `${point} ${colors ? print(valuesAt(colors, 3, corner).map(toSrgb), 4) : '1 1 1'}`;
    };
    // Vertices keep the order that they have in a snapshot.
    const cornerOf = new Uint32Array(positions.length / 3);
    indices.forEach((i, corner) => (cornerOf[i] = corner));
    for (const corner of cornerOf) lists.v.of(vertexAt(corner));

    const faces: string[] = [];
    for (const { material, corners } of parts) {
      const plain = material.name.replace(/[\s#\\]+/g, '_');
      let label = plain;
      for (let n = 2; names.has(label); n++) label = `${plain}-${n}`;
      names.add(label);
      library.push(`newmtl ${label}`, ...describe(material, fileOf));
      faces.push(`usemtl ${label}`);
      const baked = bakedOf(material);
      const field = (corner: number) =>
        [
          indexOf('v', vertexAt(corner)),
          uvs && indexOf('vt', print(bake(valuesAt(uvs, 2, corner), baked), 7)),
          indexOf('vn', print(valuesAt(normals, 3, corner), 5)),
        ].join('/');
      for (let n = 0; n < corners.length; n += 3) {
        faces.push(
          `f ${corners
            .slice(n, n + 3)
            .map(field)
            .join(' ')}`,
        );
      }
    }
    write([`o ${name}`]);
    for (const list of ['v', 'vt', 'vn'] as const) {
      write([...lists[list].numbers.keys()].map((text) => `${list} ${text}`));
      before[list] += lists[list].numbers.size;
    }
    write(faces);
  }
  const attach = (name: string, lines: string[]) =>
    write(lines.map((line) => `${ATTACHED}${name} ${line}`));
  attach(LIBRARY, library);
  for (const [{ bytes }, name] of files) attach(name, toBase64Lines(bytes));
  return parts;
}
