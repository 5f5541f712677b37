/** Everything of a load that comes before the simulation is built. */
import { once } from '../formats/once.ts';
import { runTask } from '../formats/optional/run.ts';
import { readMeshes } from '../formats/read.ts';
import { usedBox } from '../geometry/surface.ts';
import { multiply, subtract, type Vector } from '../geometry/vector.ts';
import { meshShape, solidShape, type ColliderShape } from '../mesh/collider-shape.ts';
import type { Mesh } from '../mesh/mesh.ts';
import { withPanels } from '../mesh/panels.ts';
import type { PieceInput } from '../mesh/piece.ts';
import { makeSheet } from '../mesh/sheet.ts';
import { checkBody, guessUnit, inMetres, unitOf } from '../mesh/units.ts';
import type { Request } from '../prepare/resample/resample.ts';
import type { Order } from '../prepare/sew/tailor.ts';
import { ClothError, type Warn } from '../scene/errors.ts';
import type { Report } from '../scene/protocol.ts';
import {
  panelsOf,
  same,
  type FileSource,
  type ResolvedScene,
  type Scene,
  type Settings,
  type Unit,
} from '../scene/scene.ts';
import { checkCounts, mostVerticesOn } from '../state/slots.ts';
import { fitEdges, type Speedometer } from './fit.ts';
import type { Joined } from './join.ts';

/** How far the progress is once the files are read. */
const READ = 0.3;
/** How far it is once the pieces are resampled. */
export const RESAMPLED = 0.75;

/** A scene with its geometry, in metres. */
export interface Geometry {
  scene: Scene;
  /** `guessed` is set for a file whose unit the page did not give, and `joined` for a piece that has been sewn. */
  pieces: (Omit<PieceInput, 'transform'> & { guessed?: Unit; joined?: Joined })[];
  shapes: ColliderShape[];
  /** Each collider's file as it was read. It is scaled again if the cloth's guessed unit changes. */
  bodies: ({ mesh: Mesh; units: Unit | 'auto' } | undefined)[];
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

/** Whether any cloth carries on from `earlier`. If none does, `scene` starts afresh, at step 0. */
export const keepsCloth = (scene: Scene, earlier?: Scene): boolean =>
  matchScenes(scene, earlier).pieces.some((p) => p >= 0);

/** What the stages of one load share. */
interface Loading {
  scene: Scene;
  settings: Settings;
  earlier?: Geometry;
  kept: ReturnType<typeof matchScenes>;
  signal: AbortSignal;
  warn: Warn;
  isDrawn?: boolean;
}

type MeshOf = (source: FileSource) => Mesh;

/** The mesh of each source that is a file and is not kept. */
async function readSources(
  loading: Loading,
  report: Report,
  read: typeof readMeshes,
): Promise<MeshOf> {
  const { scene, settings, kept, isDrawn } = loading;
  const bodies = scene.colliders.flatMap(({ source }) =>
    source.kind === 'file' ? source.url : [],
  );
  const paintsOf = (p: number) =>
    settings.pieces[p].pins.flatMap(({ at }) =>
      at.flatMap((s) => (s.kind === 'paint' ? s.name : [])),
    );
  const wanted = (['pieces', 'colliders'] as const).flatMap((list) =>
    scene[list].flatMap(({ source }, n) => {
      if (kept[list][n] >= 0 || source.kind !== 'file') return [];
      const own =
        list === 'pieces'
          ? { painted: paintsOf(n), lined: source.sewsLines, grouped: Boolean(source.panels) }
          : { bare: !isDrawn };
      return { ...source, ...own, rigged: bodies.includes(source.url), source };
    }),
  );
  const meshes = await read(wanted, loading, (share, stage) =>
    report('progress', { fraction: READ * share, stage }),
  );
  meshes.forEach(({ rig }, w) => rig && (rig.url = wanted[w].url));
  return (source) => meshes[wanted.findIndex((each) => each.source === source)];
}

const unfitted = <Edge>(edge: Edge | 'fit') => (edge === 'fit' ? 'auto' : edge);

function makePieces(
  { scene, earlier, kept, warn }: Loading,
  meshOf: MeshOf,
  mostVertices?: number,
) {
  // A belt alone might pass for metres, so the pieces of one file share a guess.
  const keyOf = ({ url, units }: FileSource, scale: Vector) => JSON.stringify([url, units, scale]);
  const guess = once((key: string): Unit => {
    const sharing = scene.pieces.flatMap(({ source, transform: { scale } }, p) =>
      source.kind === 'file' && keyOf(source, scale) === key
        ? { mesh: meshOf(source), scale, made: earlier?.pieces[kept.pieces[p]]?.guessed }
        : [],
    );
    const meshes = sharing.map(({ mesh }) => mesh);
    return sharing.find(({ made }) => made)?.made ?? guessUnit(meshes, sharing[0].scale, warn);
  });
  return scene.pieces.map(({ source, transform }, p): Geometry['pieces'][number] => {
    if (earlier && kept.pieces[p] >= 0) return earlier.pieces[kept.pieces[p]];
    if (source.kind === 'sheet')
      return { mesh: makeSheet(source.size, unfitted(source.edgeLength), mostVertices) };
    const { units, up, hasOwnUnits } = source;
    if (meshOf(source).pattern) {
      if (hasOwnUnits)
        warn({
          code: 'attribute',
          message: 'units is ignored on a pattern, which states its own.',
        });
      return { mesh: meshOf(source) };
    }
    const unit = units === 'auto' ? guess(keyOf(source, transform.scale)) : units;
    const { rig, paints, ...mesh } = inMetres(meshOf(source), unit, up);
    const { positions, indices } = mesh;
    return {
      ...withPanels(mesh, source.panels, warn),
      file: (rig ?? paints) && { positions, indices, rig, paints },
      guessed: units === 'auto' ? unit : undefined,
    };
  });
}

const longestOf = (scene: Scene, pieces: Geometry['pieces']) =>
  Math.max(
    ...pieces.flatMap(({ mesh }, p) => {
      const { low, high } = usedBox(mesh);
      return multiply(subtract(high, low), scene.pieces[p].transform.scale).map(Math.abs);
    }),
  );

/** A body and its garment come from one program, though their sizes would lead to two guesses. */
function makeColliders(
  { scene, earlier, kept, warn }: Loading,
  meshOf: MeshOf,
  pieces: Geometry['pieces'],
) {
  const guesses = scene.pieces.flatMap(({ source }, p) => {
    const unit = pieces[p].guessed;
    return unit && source.kind === 'file' ? { url: source.url, unit } : [];
  });
  const bodies: Geometry['bodies'] = [];
  const shapes = scene.colliders.map(({ source, scale }, c) => {
    const oldShape = earlier?.shapes[kept.colliders[c]];
    if (source.kind !== 'file') return oldShape ?? solidShape(source, scale);
    const old = earlier?.bodies[kept.colliders[c]];
    const mesh = old?.mesh ?? meshOf(source);
    if (mesh.pattern)
      throw new ClothError('format', 'A sewing pattern cannot be a collider. Give it to a piece.');
    const ofCloth = guesses.find(({ url }) => url === source.url) ?? guesses.at(0);
    const units = source.units === 'auto' && ofCloth ? ofCloth.unit : source.units;
    bodies[c] = { mesh, units };
    if (oldShape && units === old?.units) return oldShape;
    const shape = meshShape(inMetres(mesh, unitOf(mesh, units, scale, warn), source.up), scale);
    if (!source.hasOwnUnits) checkBody(shape.box, longestOf(scene, pieces), warn);
    return shape;
  });
  return { shapes, bodies };
}

export interface LoadOptions {
  /** What is unchanged since then is not read or resampled again. */
  earlier?: Geometry;
  signal: AbortSignal;
  report: Report;
  speedometer: Speedometer;
  /** The device, whose limits refuse a mesh before it is made. */
  device?: Promise<GPUDevice> | GPUDevice;
  read?: typeof readMeshes;
  /** Only then are the colliders' materials fetched. */
  isDrawn?: boolean;
}

export async function loadGeometry(
  { scene, settings }: ResolvedScene,
  { earlier, signal, report, speedometer, device, isDrawn, read = readMeshes }: LoadOptions,
): Promise<Geometry> {
  checkCounts(settings);
  const kept = matchScenes(scene, earlier?.scene);
  const warn: Warn = (warning) => report('warning', warning);
  const loading = { scene, settings, earlier, kept, signal, warn, isDrawn };
  const [meshOf, gpu] = await Promise.all([readSources(loading, report, read), device]);
  const mostVertices = gpu && mostVerticesOn(gpu, scene.colliders.length > 0);
  const pieces = makePieces(loading, meshOf, mostVertices);
  const { shapes, bodies } = makeColliders(loading, meshOf, pieces);

  const fitting = scene.pieces.map(({ source, transform }, p) => {
    const isFitted = source.edgeLength === 'fit' && kept.pieces[p] < 0;
    return { mesh: pieces[p].mesh, transform, kind: isFitted ? source.kind : undefined };
  });
  const fitted = await fitEdges(fitting, settings, speedometer);
  signal.throwIfAborted();

  const requests = scene.pieces.map(({ source, transform }, p): Request => {
    const pictures = panelsOf(settings.pieces[p]).flatMap(
      ({ texture, normalMap, print, backPrint }) => [texture, normalMap, print, backPrint],
    );
    const { mesh, panels } = pieces[p];
    const isNewFile = source.kind === 'file' && kept.pieces[p] < 0 && !mesh.pattern;
    const edge = fitted[p];
    // A sheet's edge length is that before its scale.
    const scale = Math.sqrt(Math.abs(transform.scale[0] * transform.scale[1]));
    return {
      mesh: edge && source.kind === 'sheet' ? makeSheet(source.size, edge / scale) : mesh,
      panels,
      transform,
      edgeLength: isNewFile ? unfitted(source.edgeLength ?? 'auto') : 'source',
      leastEdge: edge,
      mostVertices,
      selectors: settings.pieces[p].pins.flatMap(({ at }) => at),
      textured: pictures.some(Boolean) || (isNewFile && source.restsOnUvs),
      isCarried: source.kind === 'file' && source.isCarried,
      isRaw: isNewFile && !source.isClean,
    };
  });
  const progress = (share: number) =>
    report('progress', { fraction: READ + share * (RESAMPLED - READ), stage: 'resample' });
  const colliders = shapes.map(({ surface, core }, c) => {
    return { ...settings.colliders[c], shape: { surface, core } };
  });
  const isDue = ({ isRaw, edgeLength }: Request) => isRaw || edgeLength !== 'source';
  const listeners = { signal, progress, warn };
  const made = requests.some(isDue)
    ? await runTask('prepare', 'resample', { pieces: requests, colliders }, listeners)
    : [];
  const meshes = requests.map((request, p) => (isDue(request) ? made[p] : request.mesh));
  const orders = scene.pieces.map(({ source, transform }, p): Order => {
    const [order, file] = [{ mesh: meshes[p], transform }, pieces[p].mesh];
    const isNew = source.kind === 'file' && kept.pieces[p] < 0;
    const isOrdered = isNew && (file.pattern ?? source.sewsLines ?? source.restsOnUvs);
    return isOrdered ? { ...order, source, file, leastEdge: fitted[p] } : order;
  });
  const tailored = orders.some(({ file }) => file)
    ? await runTask('sewing', 'tailor', { pieces: orders, colliders, mostVertices }, listeners)
    : [];
  return {
    scene,
    pieces: pieces.map((piece, p) => ({ ...piece, mesh: meshes[p], ...tailored[p] })),
    shapes,
    bodies,
  };
}
