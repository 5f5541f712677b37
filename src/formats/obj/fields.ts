/** A decimal comma cannot be anything else, because spaces separate the fields. */
const NUMBER = /^[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?$/i;

export const toNumber = (field: string) =>
  NUMBER.test(field) ? Number(field.replace(',', '.')) : NaN;

const [LF, CR, SPACE, HASH, PLUS, COMMA, MINUS, POINT, SLASH, ZERO, BACKSLASH] = Array.from(
  '\n\r #+,-./0\\',
  (character) => character.charCodeAt(0),
);
/** A whole number of this many digits is exact, and so its quotient by a power of ten rounds right. */
const EXACT_DIGITS = 15;

const CONTINUATION = /\\[ \t]*(#.*)?(\r\n?|\n|$)/y;

const isBlank = (code: number) =>
  code <= SPACE || (code > 127 && /\s/.test(String.fromCharCode(code)));

/** Walks through the statements of a text and their fields, and makes no string of a plain number. */
export class Fields {
  /** Where the field starts and ends. */
  start = 0;
  end = 0;
  /** The line on which the statement starts. */
  line = 0;
  #lines = 0;

  constructor(readonly text: string) {}

  get field(): string {
    return this.text.slice(this.start, this.end);
  }

  /** Goes to the start of the next line. */
  nextLine(): boolean {
    if (this.#lines > 0) {
      const at = this.#endOfLine();
      this.end = at + (this.text.startsWith('\r\n', at) ? 2 : 1);
    }
    this.line = ++this.#lines;
    return this.end < this.text.length;
  }

  /** Goes to the statement's next field, which may be on a continued line. */
  next(): boolean {
    const { text } = this;
    let at = this.end;
    for (; ; at++) {
      const code = text.charCodeAt(at);
      if (at >= text.length || code === LF || code === CR || code === HASH) {
        this.start = this.end = at;
        return false;
      }
      if (code === BACKSLASH && this.#continues(at)) {
        at = CONTINUATION.lastIndex - 1;
        this.#lines++;
      } else if (!isBlank(code)) break;
    }
    for (this.start = at; at < text.length; at++) {
      const code = text.charCodeAt(at);
      // Windows prints what is no number as "1.#QNAN", which is not a one and a comment.
      if (isBlank(code) || (code === HASH && text.charCodeAt(at - 1) !== POINT)) break;
      if (code === BACKSLASH && this.#continues(at)) break;
    }
    this.end = at;
    return true;
  }

  /** The rest of the line. A name may hold a `#`, or end in a backslash as a Windows folder does. */
  rest(): string {
    this.start = this.end;
    this.end = this.#endOfLine();
    return this.field.trim();
  }

  /** The field as a number, or NaN. */
  number(): number {
    const { text, start, end } = this;
    const sign = text.charCodeAt(start) === MINUS ? -1 : 1;
    let value = 0;
    let digits = 0;
    let divisor = 0;
    for (let at = sign < 0 ? start + 1 : start; at < end; at++) {
      const code = text.charCodeAt(at);
      if (code >= ZERO && code <= ZERO + 9 && ++digits <= EXACT_DIGITS) {
        value = 10 * value + (code - ZERO);
        divisor *= 10;
      } else if ((code === POINT || code === COMMA) && divisor === 0) divisor = 1;
      else return toNumber(this.field);
    }
    return digits > 0 ? (sign * value) / (divisor || 1) : NaN;
  }

  /** A part of the field as a whole number, or NaN. An empty part is 0. */
  whole(start: number, end: number): number {
    const first = this.text.charCodeAt(start);
    let value = 0;
    for (let at = first === MINUS || first === PLUS ? start + 1 : start; at < end; at++) {
      const digit = this.text.charCodeAt(at) - ZERO;
      value = digit >= 0 && digit <= 9 ? 10 * value + digit : NaN;
    }
    return first === MINUS ? -value : value;
  }

  /** Where the field's next slash is, or its end. */
  slashFrom(at: number): number {
    while (at < this.end && this.text.charCodeAt(at) !== SLASH) at++;
    return Math.min(at, this.end);
  }

  #continues(at: number): boolean {
    CONTINUATION.lastIndex = at;
    return CONTINUATION.test(this.text);
  }

  #endOfLine(): number {
    const { text } = this;
    let at = this.end;
    while (at < text.length && text.charCodeAt(at) !== LF && text.charCodeAt(at) !== CR) at++;
    return at;
  }
}
