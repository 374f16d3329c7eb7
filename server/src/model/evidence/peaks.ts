// A log names millions of documents in no fixed order. Only hashes of names are kept, in typed arrays.

const BUCKETS = 16;

/** Finds the most writes that one document, and all of them, got in any window. It takes 8 bytes a write. */
export class Peaks {
  /** A name's hash above its second, so that sorting puts each document's writes together and in order. */
  private readonly buckets = Array.from({ length: BUCKETS }, () => ({ writes: new BigUint64Array(4), length: 0 }));
  private readonly bySecond = new Map<number, number>();

  add(name: string, second: number): void {
    const hash = hashOf(name);
    const bucket = this.buckets[hash % BUCKETS]!;
    if (bucket.length === bucket.writes.length) {
      const larger = new BigUint64Array(Math.ceil(bucket.length * 1.25) + 16);
      larger.set(bucket.writes);
      bucket.writes = larger;
    }
    bucket.writes[bucket.length++] = (BigInt(Math.floor(hash / 2 ** 21)) << 32n) | BigInt(second);
    this.bySecond.set(second, (this.bySecond.get(second) ?? 0) + 1);
  }

  onOneDocument(window: number): number {
    const width = BigInt(window);
    let peak = 0;
    for (const { writes, length } of this.buckets) {
      const sorted = writes.subarray(0, length).sort();
      for (let first = 0, last = 0; last < length; last++) {
        while (sorted[last]! - sorted[first]! >= width) first++;
        peak = Math.max(peak, last - first + 1);
      }
    }
    return peak;
  }

  onAll(window: number): number {
    const seconds = Uint32Array.from(this.bySecond.keys()).sort();
    let [peak, sum, first] = [0, 0, 0];
    for (const second of seconds) {
      sum += this.bySecond.get(second)!;
      while (second - seconds[first]! >= window) sum -= this.bySecond.get(seconds[first++]!)!;
      peak = Math.max(peak, sum);
    }
    return peak;
  }
}

/** A set of texts, as an open-addressed table of their hashes. */
export class Seen {
  private table = new Float64Array(1024);
  private size = 0;

  /** Returns whether the text is new. */
  add(text: string): boolean {
    if (this.size > this.table.length * 0.7) {
      const old = this.table;
      this.table = new Float64Array(old.length * 2);
      this.size = 0;
      for (const hash of old) if (hash) this.insert(hash);
    }
    return this.insert(hashOf(text) || 1);
  }

  private insert(hash: number): boolean {
    let slot = hash % this.table.length;
    while (this.table[slot] && this.table[slot] !== hash) slot = (slot + 1) % this.table.length;
    if (this.table[slot]) return false;
    this.table[slot] = hash;
    this.size++;
    return true;
  }
}

/** 53 bits, from two multiply-and-shift lanes. */
function hashOf(text: string): number {
  let [high, low] = [0x811c9dc5, 0x9e3779b9];
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    high = Math.imul(high ^ unit, 0x85ebca6b);
    low = Math.imul(low ^ unit, 0xc2b2ae35);
    high ^= high >>> 15;
    low ^= low >>> 13;
  }
  return (high >>> 0) * 2 ** 21 + (low >>> 11);
}
