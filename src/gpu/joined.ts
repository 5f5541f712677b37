type Merged<Parts> = Parts extends [infer First, ...infer Rest] ? First & Merged<Rest> : unknown;

/** Merges sets of buffers. The result is a new object only after one of them is, so its bind groups last. */
export function joined<Parts extends object[]>(partsOf: () => [...Parts]): () => Merged<Parts> {
  let last: object[] = [];
  let merged: unknown;
  return () => {
    const parts = partsOf();
    if (parts.some((part, n) => part !== last[n])) merged = Object.assign({}, ...(last = parts));
    return merged as Merged<Parts>;
  };
}

/** Renames or picks from a set of buffers, in the same way. */
export function derived<From, To>(fromOf: () => From, derive: (from: From) => To): () => To {
  let last: { from: From; to: To } | undefined;
  return () => {
    const from = fromOf();
    if (!last || last.from !== from) last = { from, to: derive(from) };
    return last.to;
  };
}
