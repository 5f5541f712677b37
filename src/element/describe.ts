/** Reads a `<cloth-sim>` and its children into the plain data of a scene. */
import type { Vector } from '../geometry/vector.ts';
import { FABRICS, type Fabric } from '../scene/fabrics.ts';
import {
  COLLIDER_FRICTION,
  type Collider,
  type ColliderSettings,
  type FileSource,
  type Piece,
  type PieceSettings,
  type Pin,
  type Scene,
  type Settings,
} from '../scene/scene.ts';
import type { Attributes } from './attributes.ts';
import { ClothCollider, ClothPiece, ClothPin } from './parts.ts';
import { stateOf, type SceneElement } from './scene-element.ts';
import type { PIECE, SIM } from './tables.ts';

type PieceAttributes = Attributes<typeof PIECE>;
type BodyAttributes = Attributes<Pick<typeof PIECE, 'units' | 'up' | 'src' | 'mesh'>>;

const NONE: Vector = [0, 0, 0];

export interface Description {
  scene: Scene;
  settings: Settings;
  /** What is wrong with the markup as it stands, and is ignored. */
  faults: string[];
  /** The bad values that have been set since the last description. */
  complaints: string[];
}

/** Addresses are resolved here, because the worker has no base address. */
const resolve = (address: string, base: string) =>
  URL.canParse(address, base) ? new URL(address, base).href : address;

/** A piece's own values come first, then those of its `<cloth-sim>`, then those of the preset. */
function fabricOf(own: PieceAttributes, parent: PieceAttributes): Fabric {
  const given: PieceAttributes['given'] = (name) => own.given(name) ?? parent.given(name);
  const preset = FABRICS[given('fabric') ?? own.value('fabric')];
  const limit = given('stretchLimit');
  return {
    density: given('density') ?? preset.density,
    stretchStiffness: given('stretchStiffness') ?? preset.stretchStiffness,
    stretchLimit:
      limit === 'none' ? Infinity : limit === undefined ? preset.stretchLimit : 1 + limit,
    bendStiffness: given('bendStiffness') ?? preset.bendStiffness,
    friction: given('friction') ?? preset.friction,
    damping: given('damping') ?? preset.damping,
  };
}

class Reader {
  readonly pieces: [Piece, PieceSettings][] = [];
  readonly colliders: [Collider, ColliderSettings][] = [];
  readonly faults: string[] = [];
  readonly #parent: PieceAttributes;

  constructor(
    private readonly sim: SceneElement<typeof SIM>,
    private readonly parts: Element[],
  ) {
    this.#parent = stateOf(sim).attributes as unknown as PieceAttributes;
  }

  /** A `src` wins over a `shape`. With neither, there is no piece yet. */
  addPiece(element: SceneElement<typeof PIECE> | SceneElement<typeof SIM>): void {
    const { id, attributes: own } = stateOf(element as SceneElement<typeof PIECE>);
    const edge = own.given('edgeLength') ?? this.#parent.value('edgeLength');
    const pins = this.#pinsOf(element, own);
    const file = this.#fileOf(own as unknown as BodyAttributes);
    if (!file && !own.given('shape')) {
      if (
        pins.length > 0 &&
        element === this.sim &&
        this.parts.some((part) => part instanceof ClothPiece)
      ) {
        this.faults.push('A pin is ignored. It belongs in or on the <cloth-piece> that it holds.');
      }
      return;
    }
    const edgeLength = edge === 'source' ? 'auto' : edge;
    const texture = own.given('texture');
    this.pieces.push([
      {
        id,
        source: file
          ? { ...file, edgeLength: edge }
          : { kind: 'sheet', size: own.value('size'), edgeLength },
        transform: {
          scale: own.value('scale'),
          rotation: own.value('rotation'),
          position: own.value('position'),
        },
      },
      {
        fabric: fabricOf(own, this.#parent),
        thickness: own.given('thickness') ?? this.#parent.value('thickness'),
        pins,
        color: own.given('color'),
        texture: texture && resolve(texture, this.sim.baseURI),
      },
    ]);
  }

  addCollider(element: ClothCollider): void {
    const { id, attributes: own } = stateOf(element);
    const kind = own.given('shape');
    const source =
      this.#fileOf(own as unknown as BodyAttributes) ?? (kind && { kind, size: own.value('size') });
    if (!source) return;
    this.colliders.push([
      { id, source, scale: own.value('scale') },
      {
        position: own.value('position'),
        rotation: own.value('rotation'),
        friction: own.value('friction'),
        color: own.given('color'),
        invisible: element.invisible,
      },
    ]);
  }

  addColliderAttribute(): void {
    const { id, attributes } = stateOf(this.sim);
    const address = attributes.given('collider');
    if (!address) return;
    const [units, up] = [attributes.value('units'), attributes.value('up')];
    const url = resolve(address, this.sim.baseURI);
    this.colliders.push([
      { id, source: { kind: 'file', url, names: [], units, up }, scale: [1, 1, 1] },
      { position: NONE, rotation: NONE, friction: COLLIDER_FRICTION, invisible: false },
    ]);
  }

  #fileOf(own: BodyAttributes): FileSource | undefined {
    const address = own.given('src');
    if (!address) return undefined;
    return {
      kind: 'file',
      url: resolve(address, this.sim.baseURI),
      names: own.value('mesh'),
      units: own.given('units') ?? this.#parent.value('units'),
      up: own.given('up') ?? this.#parent.value('up'),
    };
  }

  #pinsOf(piece: Element, own: PieceAttributes): Pin[] {
    const children = this.parts
      .filter((part) => part instanceof ClothPin)
      .filter((pin) => pin.closest('cloth-piece, cloth-sim') === piece)
      .map((pin) => stateOf(pin).attributes)
      .map((pin) => ({
        at: pin.value('at'),
        offset: pin.value('offset'),
        rotation: pin.value('rotation'),
      }));
    const pins = [{ at: own.value('pin'), offset: NONE, rotation: NONE }, ...children];
    return pins.filter(({ at }) => at.length > 0);
  }
}

export function describe(sim: SceneElement<typeof SIM>): Description {
  const parts = [...sim.querySelectorAll('cloth-piece, cloth-pin, cloth-collider')].filter(
    (part) => part.closest('cloth-sim') === sim,
  );
  const reader = new Reader(sim, parts);
  const { attributes, complaints: own } = stateOf(sim);
  const complaints = own.splice(0);
  reader.addPiece(sim);
  reader.addColliderAttribute();
  for (const part of parts) {
    if (part instanceof ClothPiece) reader.addPiece(part);
    if (part instanceof ClothCollider) reader.addCollider(part);
    complaints.push(...(stateOf(part as ClothPin)?.complaints.splice(0) ?? []));
  }
  const { pieces, colliders, faults } = reader;
  return {
    scene: { pieces: pieces.map(([piece]) => piece), colliders: colliders.map(([shape]) => shape) },
    settings: {
      pieces: pieces.map(([, settings]) => settings),
      colliders: colliders.map(([, settings]) => settings),
      gravity: attributes.value('gravity'),
      wind: attributes.value('wind'),
      airDensity: attributes.value('airDensity'),
      floor: attributes.value('floor'),
      timestep: attributes.value('timestep'),
      collisionSteps: attributes.value('collisionSteps'),
      softIterations: attributes.value('softIterations'),
      hardIterations: attributes.value('hardIterations'),
      coupling: attributes.value('coupling'),
      remesh: attributes.value('remesh') === 'auto',
      view: attributes.value('view'),
    },
    faults,
    complaints,
  };
}
