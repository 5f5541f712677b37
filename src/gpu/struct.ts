/** Reads and writes WGSL structs through the layouts that the build derives from the shaders. */

type Field = readonly [offset: number, scalar?: 'u32'];

export interface Layout {
  readonly size: number;
  readonly fields: Readonly<Record<string, Field>>;
}

type FieldName<L extends Layout> = keyof L['fields'] & string;
export type StructValues<L extends Layout> = Partial<
  Record<FieldName<L>, number | ArrayLike<number>>
>;

/** An array of structs in CPU memory, laid out as the GPU expects. */
export class StructArray<L extends Layout> {
  readonly bytes: ArrayBuffer;
  readonly #layout: L;
  readonly #views: { u32: Uint32Array; f32: Float32Array };

  constructor(layout: L, source: number | ArrayBuffer) {
    this.#layout = layout;
    this.bytes = typeof source === 'number' ? new ArrayBuffer(source * layout.size) : source;
    this.#views = { u32: new Uint32Array(this.bytes), f32: new Float32Array(this.bytes) };
  }

  get length(): number {
    return Math.floor(this.bytes.byteLength / this.#layout.size);
  }

  /** Overwrites one struct with one of `source`. */
  copy(index: number, source: StructArray<L>, from: number): this {
    const words = this.#layout.size / 4;
    this.#views.u32.set(
      source.#views.u32.subarray(from * words, (from + 1) * words),
      index * words,
    );
    return this;
  }

  vector(index: number, name: FieldName<L>): [number, number, number] {
    return [this.get(index, name), this.get(index, name, 1), this.get(index, name, 2)];
  }

  set(index: number, values: StructValues<L>): this {
    for (const name in values) {
      const value = values[name];
      const [offset, scalar = 'f32'] = this.#layout.fields[name];
      const word = (index * this.#layout.size + offset) / 4;
      if (typeof value === 'number') this.#views[scalar][word] = value;
      else if (value) this.#views[scalar].set(value, word);
    }
    return this;
  }

  /** Sets one number of every struct. Those beyond the end of `values` get 0. */
  setColumn(name: FieldName<L>, values: ArrayLike<number>): this {
    const [offset, scalar = 'f32'] = this.#layout.fields[name];
    const [view, stride, { length }] = [this.#views[scalar], this.#layout.size / 4, this];
    for (let i = 0; i < length; i++) view[offset / 4 + i * stride] = values[i] ?? 0;
    return this;
  }

  get(index: number, name: FieldName<L>, component = 0): number {
    const [offset, scalar = 'f32'] = this.#layout.fields[name];
    return this.#views[scalar][(index * this.#layout.size + offset) / 4 + component];
  }
}

export const offsetOf = <L extends Layout>(layout: L, name: FieldName<L>) => layout.fields[name][0];

export function packStruct<L extends Layout>(layout: L, values: StructValues<L>): ArrayBuffer {
  return new StructArray(layout, 1).set(0, values).bytes;
}

/** Spreads xyz triples to the 16-byte stride of an `array<vec4f>`. */
export function padVectors(triples: ArrayLike<number>): Float32Array<ArrayBuffer> {
  const padded = new Float32Array((triples.length / 3) * 4);
  for (let i = 0; i < triples.length; i++) padded[i + Math.floor(i / 3)] = triples[i];
  return padded;
}

/** The inverse of `padVectors`. */
export function unpadVectors(bytes: ArrayBuffer): Float32Array<ArrayBuffer> {
  const padded = new Float32Array(bytes);
  const triples = new Float32Array((padded.length / 4) * 3);
  for (let i = 0; i < triples.length; i++) triples[i] = padded[i + Math.floor(i / 3)];
  return triples;
}
