import { expect } from 'chai';
import { readFile } from 'node:fs/promises';
import { MUTATIONS } from './mutations.mjs';

describe('the deliberate breaks of the proof', () => {
  it('each fit exactly one place in the source', async () => {
    for (const [name, file, text] of MUTATIONS) {
      expect((await readFile(file, 'utf8')).split(text), name).to.have.length(2);
    }
  });
});
