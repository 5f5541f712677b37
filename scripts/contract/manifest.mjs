/** Writes the custom elements manifest, from which editors and catalogues learn the elements. */
import { withoutLinks } from './declarations.mjs';
import { ELEMENTS } from './model.mjs';

const MODULE = 'dist/cloth-sim.js';

const typed = ({ name, type, description }) => ({ name, type: { text: type }, description });

function declarationOf(element) {
  const { name, tag, description, attributes, slots, cssParts, cssProperties } = element;
  const valueOf = (attribute) => ({
    ...typed(attribute),
    ...(attribute.words.length > 0 && { type: { text: `'${attribute.words.join("' | '")}'` } }),
    default: attribute.isFlag ? 'false' : attribute.fallback || undefined,
  });
  const fields = attributes.map((each) => ({ kind: 'field', ...typed(each) }));
  const getters = element.getters.map((each) => ({
    kind: 'field',
    ...typed(each),
    readonly: true,
  }));
  const methods = element.methods.map(({ name, description, parameters, type }) => ({
    kind: 'method',
    name,
    description,
    parameters: parameters.map((each) => ({
      ...typed(each),
      optional: each.optional,
      default: each.fallback,
    })),
    return: { type: { text: type } },
  }));
  return {
    kind: 'class',
    name,
    description,
    customElement: true,
    tagName: tag,
    superclass: { name: 'HTMLElement', package: 'global:' },
    attributes: attributes.map((each) => ({
      ...valueOf(each),
      name: each.attribute,
      fieldName: each.name,
    })),
    members: [...fields, ...getters, ...methods],
    events: element.events.map((each) => typed({ ...each, type: `CustomEvent<${each.type}>` })),
    slots,
    cssParts,
    cssProperties,
  };
}

export function manifest() {
  const exports = ELEMENTS.flatMap(({ name, tag }) => [
    { kind: 'js', name, declaration: { name, module: MODULE } },
    { kind: 'custom-element-definition', name: tag, declaration: { name, module: MODULE } },
  ]);
  const declarations = ELEMENTS.map(declarationOf);
  const modules = [{ kind: 'javascript-module', path: MODULE, declarations, exports }];
  return withoutLinks(JSON.stringify({ schemaVersion: '1.0.0', modules }, null, 2));
}
