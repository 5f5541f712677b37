/** What the parts of the demo's pages share. */

export const byId = (id) => document.getElementById(id);

export function create(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Runs what a control does, and writes its outcome, or the reason why it failed, in the element of that `id`. */
export const reportingIn = (id, action) => async (event) => {
  let outcome;
  try {
    outcome = await action(event);
  } catch (error) {
    outcome = error.message;
  }
  if (outcome) byId(id).textContent = outcome;
};

export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  create('a', { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return `Saved ${name}.`;
}

/** Whether an element's error means that this browser can run no cloth. */
export const isUnsupported = ({ code }) => code === 'no-webgpu' || code === 'worker';
