/** The package's own declarations would bring Node's globals into code that must run without them. */
export function fromBase64(text: string): Uint8Array<ArrayBuffer>;
export function toBase64(bytes: Uint8Array): string;
