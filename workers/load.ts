/** Everything of a load that needs no GPU. */
import { meshShape, solidShape, type ColliderShape } from '../src/colliders/shape.ts';
import { parseObj } from '../src/formats/obj.ts';
import { makeSheet } from '../src/mesh/sheet.ts';
import type { Mesh } from '../src/mesh/surface.ts';
import { inMetres, unitOf } from '../src/mesh/units.ts';
import { resamplePieces } from '../src/resample/pieces.ts';
import type { Request } from '../src/resample/resample.ts';
import { ClothError, type Warn } from '../src/scene/errors.ts';
import type { Report } from '../src/scene/protocol.ts';
import { same, type FileSource, type Scene, type Settings, type Unit } from '../src/scene/scene.ts';
import { download, shorten } from './download.ts';

/** The share of the progress that the downloads stand for. */
const FETCHED = 0.3;
/** How far it is once the pieces are resampled. */
export const RESAMPLED = 0.75;

/** A scene with its geometry, in metres. */
export interface Geometry {
  scene: Scene;
  /** `guessed` is set for a file whose unit the page did not give. */
  pieces: { mesh: Mesh; guessed?: Unit }[];
  shapes: ColliderShape[];
}

/** For each piece and collider of `scene`, its place in `earlier` if it is unchanged there, or −1. */
export function matchScenes(scene: Scene, earlier?: Scene) {
  const placeIn =
    <T>(list: readonly T[] = []) =>
    (item: T) =>
      list.findIndex((old) => same(old, item));
  return {
    pieces: scene.pieces.map(placeIn(earlier?.pieces)),
    colliders: scene.colliders.map(placeIn(earlier?.colliders)),
  };
}

/** Each file is fetched once, however many elements take a mesh from it. */
async function downloadAll(urls: Set<string>, signal: AbortSignal, report: Report) {
  const shares = new Map<string, number>();
  const progress = (url: string, share: number) => {
    const total = [...shares.set(url, share).values()].reduce((sum, value) => sum + value);
    report('progress', { fraction: (FETCHED * total) / urls.size, stage: 'fetch' });
  };
  const files = [...urls].map(async (url) => {
    progress(url, 0);
    return [url, await download(url, signal, (share) => progress(url, share))] as const;
  });
  return new Map(await Promise.all(files));
}

/** What is unchanged since `earlier` is not read or resampled again. */
export async function loadGeometry(
  { scene, settings }: { scene: Scene; settings: Settings },
  earlier: Geometry | undefined,
  signal: AbortSignal,
  report: Report,
): Promise<Geometry> {
  const kept = matchScenes(scene, earlier?.scene);
  const urls = (['pieces', 'colliders'] as const).flatMap((list) =>
    scene[list].flatMap(({ source }, n) =>
      kept[list][n] < 0 && 'url' in source ? source.url : [],
    ),
  );
  const files = await downloadAll(new Set(urls), signal, report);
  if (files.size > 0) report('progress', { fraction: FETCHED, stage: 'parse' });
  const warn: Warn = (warning) => report('warning', warning);
  const parse = ({ url, names }: FileSource): Mesh => {
    try {
      return parseObj(files.get(url) ?? new Uint8Array(), names);
    } catch (cause) {
      if (!(cause instanceof ClothError) || files.size === 1) throw cause;
      throw new ClothError(cause.code, `${shorten(url)}: ${cause.message}`);
    }
  };

  const pieces = scene.pieces.map(({ source, transform }, p): Geometry['pieces'][number] => {
    if (earlier && kept.pieces[p] >= 0) return earlier.pieces[kept.pieces[p]];
    if (source.kind === 'sheet') return { mesh: makeSheet(source.size, source.edgeLength) };
    const mesh = parse(source);
    const unit = unitOf(mesh, source.units, transform.scale, warn);
    return {
      mesh: inMetres(mesh, unit, source.up),
      guessed: source.units === 'auto' ? unit : undefined,
    };
  });
  // A body and its garment come from one program, though their sizes would lead to two guesses.
  const guessed = pieces.find((piece) => piece.guessed)?.guessed ?? 'auto';
  const shapes = scene.colliders.map(({ source, scale }, c) => {
    if (earlier && kept.colliders[c] >= 0) return earlier.shapes[kept.colliders[c]];
    if (source.kind !== 'file') return solidShape(source, scale);
    const mesh = parse(source);
    const unit = unitOf(mesh, source.units === 'auto' ? guessed : source.units, scale, warn);
    return meshShape(inMetres(mesh, unit, source.up), scale);
  });

  const requests = scene.pieces.map(({ source, transform }, p): Request => {
    const { pins, texture } = settings.pieces[p];
    const isNewFile = source.kind === 'file' && kept.pieces[p] < 0;
    return {
      mesh: pieces[p].mesh,
      transform,
      edgeLength: isNewFile ? (source.edgeLength ?? 'auto') : 'source',
      selectors: pins.flatMap(({ at }) => at),
      textured: texture !== undefined,
    };
  });
  const progress = (share: number) =>
    report('progress', { fraction: FETCHED + share * (RESAMPLED - FETCHED), stage: 'resample' });
  const colliders = shapes.map((shape, c) => ({ ...settings.colliders[c], shape }));
  const meshes = await resamplePieces(requests, colliders, { signal, progress, warn });
  return { scene, pieces: pieces.map((piece, p) => ({ ...piece, mesh: meshes[p] })), shapes };
}
