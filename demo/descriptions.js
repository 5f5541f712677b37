/** Shows a scene that is written for the engine in a `<cloth-sim>`. */
const TAGS = { pins: 'cloth-pin', pieces: 'cloth-piece', colliders: 'cloth-collider' };

const attributesOf = (description) =>
  Object.entries(description)
    .filter(([key]) => !(key in TAGS))
    .map(([key, value]) => [key.replace(/[A-Z]/g, '-$&').toLowerCase(), [value].flat().join(' ')]);

const childrenOf = (description) =>
  Object.entries(TAGS).flatMap(([key, tag]) => (description[key] ?? []).map((each) => [each, tag]));

/** Only for the gallery's own descriptions, whose values need no escaping. */
export function markupFor(description, tag = 'cloth-sim') {
  const attributes = attributesOf(description).map(([name, text]) => ` ${name}="${text}"`);
  const children = childrenOf(description).map((child) => markupFor(...child));
  return `<${tag}${attributes.join('')}>${children.join('')}</${tag}>`;
}

/** The root's attributes are left alone, since the page's controls may have changed them. */
function moveChildren(element, description) {
  childrenOf(description).forEach(([each], n) => {
    const child = element.children[n];
    for (const [name, text] of attributesOf(each)) {
      if (child.getAttribute(name) !== text) child.setAttribute(name, text);
    }
    moveChildren(child, each);
  });
}

/** The `markup` of a scene that `describe(time)` gives, and its `move` if anything moves. */
export function asMarkup({ describe, seconds }) {
  const markup = markupFor(describe(0));
  const moves = markupFor(describe(seconds / 2)) !== markup;
  return { markup, move: moves ? (cloth, time) => moveChildren(cloth, describe(time)) : undefined };
}
