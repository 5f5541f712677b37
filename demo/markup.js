/** From markup to an element, and back. */

/** Only for the gallery's own markup. What comes from a user is set as an attribute. */
export const elementOf = (markup) =>
  document.importNode(new DOMParser().parseFromString(markup, 'text/html').body.firstChild, true);

/** Through attributes and not properties, so that they show in the markup. `true` is a flag. */
export function setAttributes(element, values) {
  for (const [name, value] of Object.entries(values)) {
    if (value) element.setAttribute(name, value === true ? '' : value);
    else element.removeAttribute(name);
  }
}

const WIDTH = 80;
const escaped = (text) => text.replace(/[&"<]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** `names` has the file names that stand for `blob:` addresses. `paused` is the demo's own, and is left out. */
export function markupOf(element, names, indent = '') {
  const words = [...element.attributes]
    .filter(({ name }) => name !== 'paused')
    .map(({ name, value }) => {
      const text = escaped(names.get(value) ?? value);
      return text === '' ? name : `${name}="${text}"`;
    });
  const lines = [`${indent}<${element.localName}`];
  for (const word of words) {
    if (lines.at(-1).length + word.length > WIDTH) lines.push(`${indent}    ${word}`);
    else lines.push(`${lines.pop()} ${word}`);
  }
  const children = [...element.children].map((child) => markupOf(child, names, `${indent}  `));
  const inside = children.length > 0 ? `\n${children.join('\n')}\n${indent}` : '';
  return `${lines.join('\n')}>${inside}</${element.localName}>`;
}
