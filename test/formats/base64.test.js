import { expect } from 'chai';
import { toBase64Lines } from '../../src/formats/base64.ts';
import { readSideFile } from '../../src/formats/side-files.ts';
import { base64, failureOf } from './files.js';

const BYTES = Uint8Array.from({ length: 130 }, (_, n) => 255 - n);
const read = (text) => readSideFile(`data:application/octet-stream;base64,${text}`, 'blob:a');

describe('base64', () => {
  it('is written in lines of 76 characters', () => {
    const lines = toBase64Lines(BYTES);
    expect(lines.map(({ length }) => length)).to.deep.equal([76, 76, 24]);
    expect(lines.join('')).to.equal(base64(BYTES));
  });

  it('is read when it is wrapped, escaped or not padded', async () => {
    const text = base64(BYTES);
    const wrapped = toBase64Lines(BYTES).join('\r\n ');
    for (const spelling of [text, wrapped, encodeURIComponent(text), text.replaceAll('=', '')]) {
      expect((await read(spelling)).bytes).to.deep.equal(BYTES);
    }
  });

  it('is refused when it is damaged', async () => {
    expect((await failureOf(read('QUJD*A=='))).message).to.equal('Its base64 text is damaged.');
  });
});
