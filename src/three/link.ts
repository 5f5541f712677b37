/** How vertices get from the cloth's device to a renderer of three.js. */
import {
  BufferGeometry,
  InterleavedBuffer,
  InterleavedBufferAttribute,
  Sphere,
  Vector3,
} from 'three';
import { requestDevice } from '../engine/index.ts';
import { STREAM_FLOATS } from '../generated/shaders.ts';
import { readBuffer } from '../gpu/memory.ts';
import type { Run } from './vertex-stream.ts';

const ATTRIBUTES = { position: [3, 0], normal: [3, 3], uv: [2, 6], color: [3, 8] };

/** What `WebGPURenderer` has, as far as it is used. Its backend is WebGL where there is no WebGPU. */
interface WithBackend {
  init?(): Promise<unknown>;
  backend?: { device?: GPUDevice; get(attribute: object): { buffer?: GPUBuffer } };
}

export interface Link {
  device: GPUDevice;
  /** If the renderer draws on that device. */
  backend?: WithBackend['backend'];
}

/** All renderers without a device of their own share one, so its kernels compile once. */
let common: Promise<GPUDevice> | undefined;

export async function linkTo(renderer: object): Promise<Link> {
  await (renderer as WithBackend).init?.();
  const { backend } = renderer as WithBackend;
  if (backend?.device) return { device: backend.device, backend };
  if (!common) {
    common = requestDevice(globalThis.navigator?.gpu);
    void common
      .then(
        (device) => device.lost,
        () => {},
      )
      .then(() => (common = undefined));
  }
  return { device: await common };
}

/** A geometry for some runs of vertices, and the buffer from which it gets them. */
export class StreamedGeometry extends BufferGeometry {
  readonly streamed: GPUBuffer;
  readonly #vertices: InterleavedBuffer;
  readonly #link: Link;

  /** `materialOf` gives a run's place among the mesh's materials. */
  constructor(link: Link, runs: readonly Run[], materialOf: (run: Run) => number, centre: Vector3) {
    super();
    const floats = new Float32Array(
      STREAM_FLOATS * runs.reduce((sum, { count }) => sum + count, 0),
    );
    const { STORAGE, VERTEX, COPY_SRC } = GPUBufferUsage;
    this.streamed = link.device.createBuffer({
      label: 'streamed',
      size: floats.byteLength,
      usage: STORAGE | VERTEX | COPY_SRC,
    });
    this.#vertices = new InterleavedBuffer(floats, STREAM_FLOATS);
    this.#link = link;
    for (const [name, [size, offset]] of Object.entries(ATTRIBUTES))
      this.setAttribute(name, new InterleavedBufferAttribute(this.#vertices, size, offset));
    for (const run of runs) this.addGroup(run.start, run.count, materialOf(run));
    // The cloth may go anywhere. The centre is for sorting what is transparent.
    this.boundingSphere = new Sphere(new Vector3().copy(centre), Infinity);
    // The renderer makes a buffer only for vertices that have none.
    if (link.backend) link.backend.get(this.#vertices).buffer = this.streamed;
  }

  /** Resolves when the renderer has what has been written so far. On a shared device that takes nothing. */
  async deliver(): Promise<void> {
    if (this.#link.backend) return;
    this.#vertices.array = new Float32Array(await readBuffer(this.#link.device, this.streamed));
    this.#vertices.needsUpdate = true;
  }

  override dispose(): void {
    super.dispose();
    this.streamed.destroy();
  }
}
