/** A sequence of terms as one object, so that routes compare by identity. It is collected along with its terms. */
export class RouteKey {
  private byTerm: WeakMap<object, RouteKey> | undefined;
  private byText: Map<string, RouteKey> | undefined;

  with(step: object | string): RouteKey {
    const next: Map<string, RouteKey> | WeakMap<object, RouteKey> =
      typeof step === 'string' ? (this.byText ??= new Map()) : (this.byTerm ??= new WeakMap());
    const known = (next as Map<unknown, RouteKey>).get(step) ?? new RouteKey();
    (next as Map<unknown, RouteKey>).set(step, known);
    return known;
  }
}

export const EMPTY_ROUTE = new RouteKey();
