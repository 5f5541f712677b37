/** Basis Universal's transcoder, as three.js ships it. The build adds its WebAssembly. */
declare module 'three/addons/libs/basis/basis_transcoder.js' {
  const create: () => Promise<import('./ktx2.ts').Basis>;
  export default create;
}
