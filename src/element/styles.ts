import { css } from 'lit';

export const STYLES = css`
  :host {
    display: block;
    position: relative;
    width: 640px;
    max-width: 100%;
    aspect-ratio: 4 / 3;
  }
  :host([hidden]),
  [hidden] {
    display: none !important;
  }
  .layer {
    display: block;
    position: absolute;
    inset: 0;
    overflow: clip;
    border-radius: inherit;
  }
  canvas,
  img {
    display: block;
    width: 100%;
    height: 100%;
  }
  .failed canvas {
    opacity: 0;
  }
  [tabindex] {
    cursor: grab;
    touch-action: pan-y;
    -webkit-user-select: none;
    user-select: none;
    outline-offset: -3px;
  }
  [tabindex]:active {
    cursor: grabbing;
  }
  [part='poster'] {
    object-fit: contain;
  }
  slot,
  img {
    object-fit: inherit;
  }
  [part='fallback'] {
    display: grid;
    place-items: center;
    text-align: center;
  }
  p {
    margin: 0 1em;
  }
  [name='progress-bar'] {
    pointer-events: none;
  }
  [part='progress-bar'] {
    height: 4px;
    background: #888;
    transform-origin: left;
    forced-color-adjust: none;
  }
  [part='stats'],
  button {
    position: absolute;
    left: 8px;
    margin: 0;
    border: 0;
    border-radius: 4px;
    background: #222d;
    color: #fff;
  }
  [part='stats'] {
    top: 8px;
    max-width: calc(100% - 32px);
    max-height: calc(100% - 28px);
    overflow: clip;
    padding: 6px 8px;
    font:
      11px/1.4 ui-monospace,
      monospace;
    pointer-events: none;
  }
  button {
    bottom: 8px;
    padding: 12px 16px;
    font: inherit;
    cursor: pointer;
  }
  [role='status'] {
    position: absolute;
    width: 1px;
    height: 1px;
    overflow: hidden;
    clip-path: inset(50%);
  }
`;

/** A constructed style sheet is dropped when its element moves to another document. */
export function restyle(root: ShadowRoot | null): void {
  const view = root?.ownerDocument.defaultView;
  if (!view) return;
  const sheet = new view.CSSStyleSheet();
  sheet.replaceSync(STYLES.cssText);
  root.adoptedStyleSheets = [sheet];
}
