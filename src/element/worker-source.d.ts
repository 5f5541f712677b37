/** The build bundles `workers/cloth.worker.ts` into this module, as the text of a script. */
declare module 'worker-source' {
  const source: string;
  export default source;
}
