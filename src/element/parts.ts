/** The children of `<cloth-sim>`. They hold attributes, draw nothing, and tell it of each change. */
import { css, ReactiveElement, type PropertyValues } from 'lit';
import { toFlag, type Table } from '../scene/attributes.ts';
import type {
  ColliderProperties,
  PanelProperties,
  PieceProperties,
  PinProperties,
} from '../scene/properties.ts';
import { FLAGS } from '../scene/tables.ts';
import { SceneElement, stateOf } from './scene-element.ts';
import { COLLIDER, PANEL, PIECE, PIN } from './tables.ts';

abstract class Part<T extends Table> extends SceneElement<T> {
  static override styles = css`
    :host {
      display: none;
    }
  `;

  #owner: Element | null = null;

  override connectedCallback(): void {
    super.connectedCallback();
    this.#owner = this.closest('cloth-sim');
    this.#tellOwner();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#tellOwner();
    this.#owner = null;
  }

  override attributeChangedCallback(name: string, old: string | null, text: string | null): void {
    super.attributeChangedCallback(name, old, text);
    if (name === 'id') this.#tellOwner();
  }

  protected override updated(changed: PropertyValues): void {
    super.updated(changed);
    this.#tellOwner();
  }

  #tellOwner(): void {
    if (this.#owner instanceof ReactiveElement) this.#owner.requestUpdate();
  }
}

/* eslint-disable @typescript-eslint/no-unsafe-declaration-merging, @typescript-eslint/no-empty-object-type --
   The static block of each class defines the properties of its interface. */
export interface ClothPiece extends PieceProperties {}
export interface ClothPanel extends PanelProperties {}
export interface ClothPin extends PinProperties {}
export interface ClothCollider extends ColliderProperties {}

/** One piece of cloth, with its own fabric. */
export class ClothPiece extends Part<typeof PIECE> {
  static {
    this.declare(PIECE);
  }

  constructor() {
    super(PIECE);
  }
}

/** Gives some of the piece that it is in another fabric or look. */
export class ClothPanel extends Part<typeof PANEL> {
  static {
    this.declare(PANEL, ...FLAGS.PANEL);
  }

  constructor() {
    super(PANEL);
  }

  /** It [keeps its shape](patterns.md#buttons-and-buckles), as a button or a buckle does. A change starts a new load. */
  get rigid(): boolean {
    return stateOf(this).flags.rigid ?? false;
  }

  set rigid(value: boolean | string | null | undefined) {
    stateOf(this).flags.rigid = toFlag(value);
  }
}

/** Holds vertices of the piece that it is in. */
export class ClothPin extends Part<typeof PIN> {
  static {
    this.declare(PIN, ...FLAGS.PIN);
  }

  constructor() {
    super(PIN);
  }

  /** It [takes its vertices](motion.md#taking-hold) where they are when it is added, and not where they were loaded. */
  get grab(): boolean {
    return stateOf(this).flags.grab ?? false;
  }

  set grab(value: boolean | string | null | undefined) {
    stateOf(this).flags.grab = toFlag(value);
  }

  /** Its [list of values](motion.md) starts again when it ends. */
  get loop(): boolean {
    return stateOf(this).flags.loop ?? false;
  }

  set loop(value: boolean | string | null | undefined) {
    stateOf(this).flags.loop = toFlag(value);
  }
}

/** A thing that cloth cannot pass through: a solid, any triangle mesh, or an [animated character](characters.md). */
export class ClothCollider extends Part<typeof COLLIDER> {
  static {
    this.declare(COLLIDER, ...FLAGS.COLLIDER);
  }

  /** Pins follow it by its `id`. */
  static override get observedAttributes(): string[] {
    return [...super.observedAttributes, 'id'];
  }

  constructor() {
    super(COLLIDER);
  }

  /** It is not drawn. */
  get invisible(): boolean {
    return stateOf(this).flags.invisible ?? false;
  }

  set invisible(value: boolean | string | null | undefined) {
    stateOf(this).flags.invisible = toFlag(value);
  }

  /** Its [list of values](motion.md) starts again when it ends. */
  get loop(): boolean {
    return stateOf(this).flags.loop ?? false;
  }

  set loop(value: boolean | string | null | undefined) {
    stateOf(this).flags.loop = toFlag(value);
  }
}
