/** The build bundles `workers/cloth.worker.ts` into this module, as the text of a script. */
declare module 'worker-source' {
  const source: string;
  export default source;
}

/** The scripts of `scripts/inline-scripts.mjs` that are loaded on demand. */
declare module 'optional-source/*' {
  const source: string;
  export default source;
}
