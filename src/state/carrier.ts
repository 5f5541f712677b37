import * as gpu from '../generated/shaders.ts';
import { pointAt } from '../geometry/vector.ts';
import { checked } from '../gpu/device.ts';
import { joined } from '../gpu/joined.ts';
import { compileAll, kernelsOf } from '../gpu/kernel.ts';
import { readBuffer } from '../gpu/memory.ts';
import { Recorder } from '../gpu/recorder.ts';
import { packStruct, StructArray } from '../gpu/struct.ts';
import type { CarriedMesh } from '../mesh/drawn.ts';
import { inSlices } from '../scene/slices.ts';
import { packCorners, unpackNormal, type PackedCorners } from './corners.ts';
import type { GpuCloth } from './gpu-cloth.ts';

type Carrying = Pick<GpuCloth, 'memory' | 'cloth' | 'buffers'>;

/** A `mat3x3f`. */
const TURN_BYTES = 48;

/** Carries a mesh along with one piece, on the GPU. It only reads the cloth. */
export class Carrier {
  readonly #own;
  readonly #buffers;
  readonly #vertexCount: number;

  static async create(
    gpuCloth: Carrying,
    piece: number,
    mesh: CarriedMesh,
    signal: AbortSignal,
  ): Promise<Carrier> {
    const { device } = gpuCloth.memory;
    const compiling = compileAll(Object.values(kernelsOf(device, gpu.stateCarryShader)));
    const [packed] = await Promise.all([inSlices(packCorners(mesh), signal), compiling]);
    signal.throwIfAborted();
    return checked(device, () => new Carrier(gpuCloth, piece, mesh, packed));
  }

  private constructor(
    private readonly gpuCloth: Carrying,
    piece: number,
    readonly mesh: CarriedMesh,
    readonly packed: PackedCorners,
  ) {
    const { memory, cloth } = gpuCloth;
    const { vertices, triangles } = cloth.pieces[piece];
    const { binding } = mesh;
    const seats = new StructArray(gpu.SeatLayout, packed.vertices.length);
    packed.vertices.forEach((i, n) => {
      const corners = pointAt(cloth.indices, triangles.start + binding.triangles[i]);
      const own = corners.map((k) => k - vertices.start);
      seats.set(n, {
        vertices: own,
        weights: pointAt(binding.weights, i),
        isRigid: binding.rigid[i],
      });
    });
    const vertexCount = (this.#vertexCount = vertices.end - vertices.start);
    const counts = { firstVertex: vertices.start, vertexCount, cornerCount: seats.length };
    const own = (this.#own = {
      restCorners: memory.storage('carried corners at rest', packed.corners.bytes),
      carriedCorners: memory.storage('carried corners', packed.corners.bytes.byteLength),
      seats: memory.storage('seats', seats.bytes),
      turns: memory.storage('turns', vertexCount * TURN_BYTES),
      carrier: memory.uniform('carrier', packStruct(gpu.CarrierLayout, counts)),
    });
    this.#buffers = joined(() => [gpuCloth.buffers, own]);
  }

  /** As `run` leaves them. */
  get corners(): GPUBuffer {
    return this.#own.carriedCorners;
  }

  run(recorder: Recorder): void {
    const { turnVertices, carryCorners } = kernelsOf(
      this.gpuCloth.memory.device,
      gpu.stateCarryShader,
    );
    recorder.run(turnVertices, this.#buffers(), this.#vertexCount);
    recorder.run(carryCorners, this.#buffers(), this.packed.vertices.length);
  }

  /** The mesh's positions and normals after all work submitted so far. */
  async read(): Promise<Pick<CarriedMesh, 'positions' | 'normals'>> {
    const { device } = this.gpuCloth.memory;
    const recorder = new Recorder(device);
    this.run(recorder);
    recorder.submit();
    const corners = new StructArray(gpu.CornerLayout, await readBuffer(device, this.corners));
    const [positions, normals] = [this.mesh.positions.slice(), this.mesh.normals.slice()];
    const turned = this.packed.vertices.map((i, n) => {
      positions.set(corners.vector(n, 'position'), 3 * i);
      return unpackNormal(corners.get(n, 'normal'), corners.get(n, 'normal', 1));
    });
    this.packed.indices.forEach((n, corner) => normals.set(turned[n], 3 * corner));
    return { positions, normals };
  }

  destroy(): void {
    for (const buffer of Object.values(this.#own)) this.gpuCloth.memory.free(buffer);
  }
}
