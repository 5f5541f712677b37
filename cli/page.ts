/** Reads the first `<cloth-sim>` of a page into a description. No script of the page is run. */
import { parse, type DefaultTreeAdapterTypes as Html } from 'parse5';
import type { SceneDescription } from '../src/engine/api.ts';

type Plain = Record<string, unknown>;

const ADDRESSES = ['src', 'collider', 'texture', 'normal-map', 'print', 'back-print'];
/** Attributes that any element may have, and that say nothing of the cloth. */
const GENERAL =
  /^(class|style|slot|part|title|hidden|lang|dir|role|tabindex|inert|(data|aria)-.*|on.*)$/;

/** The elements of that name under `parent`, without those that are inside one of the `owners`. */
function findAll(parent: Html.ParentNode, name: string, owners: string[] = []): Html.Element[] {
  return parent.childNodes.flatMap((node) => {
    if (!('tagName' in node)) return [];
    const inner = owners.includes(node.tagName) ? [] : findAll(node, name, owners);
    return node.tagName === name ? [node, ...inner] : inner;
  });
}

/** `note` takes a message for each thing that a bake does in another way than the page. */
export function describePage(
  html: string,
  page: URL,
  note: (message: string) => void,
): SceneDescription | undefined {
  const tree = parse(html);
  const [sim] = findAll(tree, 'cloth-sim');
  if (!sim) return undefined;
  // The page's folder stands for the root of its site.
  const resolve = (address: string, base: URL) =>
    new URL(
      address.trim().replace(/^\/(?!\/)/, () => new URL('.', page).href),
      base,
    );
  const href = findAll(tree, 'base')[0]?.attrs.find(({ name }) => name === 'href')?.value;
  const base = href ? resolve(href, page) : page;

  const propertiesOf = ({ attrs }: Html.Element): Plain => {
    const entries = attrs
      .filter(({ name }) => !GENERAL.test(name))
      .map(({ name, value }): [string, string] => {
        const key = name.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
        if (name !== 'edge-length' || !/^\s*fit\s*$/i.test(value))
          return [
            key,
            ADDRESSES.includes(name) && value.trim() ? resolve(value, base).href : value,
          ];
        note('edge-length="fit" depends on the device, so the bake uses "auto".');
        return [key, 'auto'];
      });
    return Object.fromEntries(entries);
  };
  const pieceOf = (element: Html.Element): Plain => ({
    ...propertiesOf(element),
    pins: findAll(element, 'cloth-pin', ['cloth-piece', 'cloth-sim']).map(propertiesOf),
    panels: findAll(element, 'cloth-panel', ['cloth-piece', 'cloth-sim']).map(propertiesOf),
  });
  return {
    ...pieceOf(sim),
    pieces: findAll(sim, 'cloth-piece', ['cloth-sim']).map(pieceOf),
    colliders: findAll(sim, 'cloth-collider', ['cloth-sim']).map(propertiesOf),
  };
}
