import { ReactiveElement, type PropertyDeclaration } from 'lit';
import {
  attributeName,
  Attributes,
  complaintAboutFlag,
  toText,
  type Table,
} from '../scene/attributes.ts';

/** What the elements of a scene know about one another, and a page does not see. */
export interface State<T extends Table = Table> {
  /** It lasts as long as the element. */
  id: number;
  attributes: Attributes<T>;
  /** The attributes that are on or off. */
  flags: Record<string, boolean>;
  /** Bad values that no `warning` has told of yet. */
  complaints: string[];
}

const states = new WeakMap<Element, State>();
let lastId = 0;

export const stateOf = <T extends Table>(element: SceneElement<T>): State<T> =>
  states.get(element) as unknown as State<T>;

/** An element whose attributes describe part of a scene. */
export abstract class SceneElement<T extends Table> extends ReactiveElement {
  /** Gives the class a property for each attribute. Lit adds the attribute and the tracking. */
  protected static declare(table: Table, ...flags: string[]): void {
    const properties: Record<string, PropertyDeclaration> = {};
    for (const name of flags) {
      properties[name] = { attribute: attributeName(name), type: Boolean, reflect: true };
    }
    for (const name of Object.keys(table)) {
      properties[name] = { attribute: attributeName(name) };
      Object.defineProperty(this.prototype, name, {
        configurable: true,
        get(this: SceneElement<Table>) {
          return stateOf(this).attributes.property(name);
        },
        set(this: SceneElement<Table>, value: unknown) {
          const { attributes, complaints } = stateOf(this);
          const complaint = attributes.set(name, toText(value, table[name]));
          if (complaint) complaints.push(`<${this.localName}> ${complaint}`);
          // The getter may give what it gave before, as when a piece stops inheriting a default.
          this.requestUpdate();
        },
      });
    }
    this.properties = properties;
  }

  override attributeChangedCallback(name: string, old: string | null, text: string | null): void {
    super.attributeChangedCallback(name, old, text);
    const { elementProperties } = this.constructor as typeof ReactiveElement;
    const isFlag = [...elementProperties.values()].some(
      (p) => p.attribute === name && p.type === Boolean,
    );
    const complaint = isFlag && complaintAboutFlag(name, text);
    if (!complaint) return;
    stateOf(this).complaints.push(`<${this.localName}> ${complaint}`);
    this.requestUpdate();
  }

  /** Keeps the table in the type, so that `stateOf` can find it. */
  declare private readonly table: T;

  constructor(table: T) {
    super();
    states.set(this, {
      id: ++lastId,
      attributes: new Attributes<Table>(table),
      flags: {},
      complaints: [],
    });
  }
}
