// A log names millions of documents in no fixed order. Only hashes of names are kept, in typed arrays.

const BUCKETS = 16;

/** Finds the most writes that one document, and all of them, got in any window. It takes 8 bytes a write. */
export class Peaks {
  /** A name's hash above its second, so that sorting puts each document's writes together and in order. */
  private readonly buckets = Array.from({ length: BUCKETS }, () => ({ writes: new BigUint64Array(4), length: 0 }));

  add(name: string, second: number): void {
    const hash = hashOf(name);
    const bucket = this.buckets[hash % BUCKETS]!;
    if (bucket.length === bucket.writes.length) {
      const larger = new BigUint64Array(Math.ceil(bucket.length * 1.25) + 16);
      larger.set(bucket.writes);
      bucket.writes = larger;
    }
    bucket.writes[bucket.length++] = (BigInt(Math.floor(hash / 2 ** 21)) << 32n) | BigInt(second);
  }

  onOneDocument(window: number): number {
    return Math.max(...this.filled().map((writes) => mostInWindow(writes.sort(), window)));
  }

  onAll(window: number): number {
    const buckets = this.filled();
    const seconds = new Uint32Array(buckets.reduce((count, { length }) => count + length, 0));
    let next = 0;
    for (const writes of buckets) for (const write of writes) seconds[next++] = Number(BigInt.asUintN(32, write));
    return mostInWindow(seconds.sort(), window);
  }

  private filled(): BigUint64Array[] {
    return this.buckets.map(({ writes, length }) => writes.subarray(0, length));
  }
}

function mostInWindow(sorted: BigUint64Array | Uint32Array, window: number): number {
  let peak = 0;
  for (let first = 0, last = 0; last < sorted.length; last++) {
    while (BigInt(sorted[last]!) - BigInt(sorted[first]!) >= window) first++;
    peak = Math.max(peak, last - first + 1);
  }
  return peak;
}

/** A set of texts, as open-addressed tables of their hashes. There are several, so that growing never copies much. */
export class Seen {
  private readonly buckets = Array.from({ length: BUCKETS }, () => ({ table: new Float64Array(64), size: 0 }));

  /** Returns whether the text is new. */
  add(text: string): boolean {
    const hash = hashOf(text) || 1;
    const bucket = this.buckets[hash % BUCKETS]!;
    if (bucket.size > bucket.table.length * 0.85) {
      const larger = new Float64Array(Math.ceil(bucket.table.length * 1.25));
      for (const known of bucket.table) if (known) insert(larger, known);
      bucket.table = larger;
    }
    const isNew = insert(bucket.table, hash);
    if (isNew) bucket.size++;
    return isNew;
  }
}

function insert(table: Float64Array, hash: number): boolean {
  let slot = Math.floor(hash / BUCKETS) % table.length;
  while (table[slot] && table[slot] !== hash) slot = (slot + 1) % table.length;
  const isNew = !table[slot];
  table[slot] = hash;
  return isNew;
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
