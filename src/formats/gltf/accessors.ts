/**
 * Decodes the accessors that parts use. The library allocates whatever a file claims, so it is given
 * a copy of the file with only those, each checked against the bytes that are there.
 */
import { Accessor, type GLTF, type JSONDocument } from '@gltf-transform/core';
import { KHRDracoMeshCompression } from '@gltf-transform/extensions';
import type { DecoderModule } from 'draco3dgltf';
import { limit, MAX_BYTES, MAX_VERTICES } from '../limits.ts';
import { entry, extensionOf, fault, whole } from './container.ts';
import { DRACO, dracoCounts, type DracoPacking } from './draco.ts';
import { createIO } from './io.ts';
import { accessorsOf, MODES, SizeCounter, type Part } from './plan.ts';
import type { Meshopt, Views } from './views.ts';

/** Each is loaded only for a file that cannot be read without it. */
export interface Decoders {
  draco(): Promise<DecoderModule>;
  meshopt(): Promise<Meshopt>;
}

export type AccessorOf = (index: number) => Accessor;

/** Of all that is decoded from one file. */
const MAX_DECODED_BYTES = 2 * MAX_BYTES;

const UNUSED: GLTF.IAccessor = { type: 'SCALAR', componentType: 5126, count: 0 };

/** A run of elements in a buffer view: an accessor, or the indices or values of a sparse one. */
type Run = Pick<GLTF.IAccessor, 'bufferView' | 'byteOffset' | 'componentType' | 'type' | 'count'>;

const elementBytes = ({ type, componentType }: Run) =>
  Accessor.getElementSize(type) * Accessor.getComponentSize(componentType);

/** The library would take a sparse accessor's offset for that of its indices and values. */
function withOffsets({ sparse, ...accessor }: GLTF.IAccessor): GLTF.IAccessor {
  if (!sparse) return accessor;
  const indices = { byteOffset: 0, ...sparse.indices };
  return {
    ...accessor,
    sparse: { ...sparse, indices, values: { byteOffset: 0, ...sparse.values } },
  };
}

function runsOf(accessor: GLTF.IAccessor): Run[] {
  if (!accessor.sparse) return [accessor];
  const { count, indices, values } = accessor.sparse;
  return [accessor, { ...accessor, ...values, count }, { ...indices, type: 'SCALAR', count }];
}

function check(run: Run, n: number, views: Views): void {
  const { bufferView, byteOffset = 0 } = run;
  const count = whole(run.count, `the count of accessor ${n}`);
  limit(count, MAX_VERTICES, `values in accessor ${n}`);
  if (bufferView === undefined || count === 0) return;
  const size = elementBytes(run);
  const stride = whole(
    views.definition(bufferView).byteStride || size,
    `a stride of accessor ${n}`,
  );
  const end = whole(byteOffset, `the offset of accessor ${n}`) + (count - 1) * stride + size;
  const length = views.length(bufferView);
  if (end > length) throw fault(`has ${length} bytes for accessor ${n}, which needs ${end}`);
}

/** The primitives that only Draco holds, with the attributes that parts want of them. */
function dracoPrimitives(json: GLTF.IGLTF, parts: readonly Part[]) {
  const wanted = new Map<GLTF.IMeshPrimitive, DracoPacking>();
  for (const { primitive, attributes } of parts) {
    const packing = extensionOf<DracoPacking>(primitive, DRACO);
    const isStored = json.accessors?.[attributes.POSITION].bufferView !== undefined;
    if (!packing || (isStored && !json.extensionsRequired?.includes(DRACO))) continue;
    const taken = wanted.get(primitive) ?? { ...packing, attributes: {} };
    for (const name in attributes) {
      if (name in packing.attributes) taken.attributes[name] = packing.attributes[name];
    }
    wanted.set(primitive, taken);
    // Draco gives a list of triangles, however they were stored before.
    primitive.mode = MODES.triangles;
    primitive.indices ??= (json.accessors?.push(UNUSED) ?? 0) - 1;
  }
  return wanted;
}

/** Those of `parts`, and any `others`. */
export async function decodeAccessors(
  json: GLTF.IGLTF,
  parts: readonly Part[],
  views: Views,
  decoders: Decoders,
  others: readonly number[] = [],
): Promise<AccessorOf> {
  const packed = dracoPrimitives(json, parts);
  const accessors = (json.accessors ?? []).map(() => UNUSED);
  const used = new Set([...packed.values()].map(({ bufferView }) => bufferView));
  let bytes = 0;
  for (const n of new Set([...parts.flatMap(accessorsOf), ...others])) {
    accessors[n] = withOffsets(entry(json.accessors, n, 'accessor'));
    for (const run of runsOf(accessors[n])) {
      check(run, n, views);
      bytes += run.count * elementBytes(run);
      if (run.bufferView !== undefined) used.add(run.bufferView);
    }
  }
  const unpacked = [...used].filter((n) => views.packing(n));
  for (const n of unpacked) bytes += views.length(n);
  limit(bytes, MAX_DECODED_BYTES, 'bytes of decoded data');

  const draco = packed.size > 0 ? await decoders.draco() : undefined;
  const meshopt = unpacked.length > 0 ? await decoders.meshopt() : undefined;

  // Each view becomes a buffer of its own.
  const resources: JSONDocument['resources'] = { unused: new Uint8Array() };
  await Promise.all([...used].map(async (n) => (resources[n] = await views.read(n, meshopt))));
  const uris = (json.bufferViews ?? []).map((_, n) => (used.has(n) ? String(n) : 'unused'));
  const buffers = uris.map((uri) => ({ uri, byteLength: resources[uri].length }));
  const bufferViews = buffers.map(({ byteLength }, buffer) => {
    return { buffer, byteLength, byteStride: json.bufferViews?.[buffer]?.byteStride || undefined };
  });

  const counter = new SizeCounter();
  const primitives = [...packed].map(([{ attributes, indices }, packing]) => {
    counter.add({ copies: 1, ...dracoCounts(resources[packing.bufferView]) });
    return { attributes, indices, extensions: { [DRACO]: packing } };
  });
  const copy: GLTF.IGLTF = {
    asset: { version: '2.0' },
    extensionsUsed: draco ? [DRACO] : [],
    meshes: [{ primitives }],
    accessors,
    bufferViews,
    buffers,
  };
  const document = await createIO()
    .registerExtensions([KHRDracoMeshCompression])
    .registerDependencies({ 'draco3d.decoder': draco })
    .readJSON({ json: copy, resources });
  const decoded = document.getRoot().listAccessors();
  return (n) => decoded[n];
}
