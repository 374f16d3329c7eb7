import { LSPErrorCodes, ResponseError, type CancellationToken } from 'vscode-languageserver';

/** A request that waits for a long analysis is answered as soon as the client cancels it. */
export function unlessCancelled<T>(token: CancellationToken, answer: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    whenCancelled(token, () => reject(new ResponseError(LSPErrorCodes.RequestCancelled, 'Cancelled.')));
    answer.then(resolve, reject);
  });
}

export function signalOf(token: CancellationToken): AbortSignal {
  const controller = new AbortController();
  whenCancelled(token, () => controller.abort());
  return controller.signal;
}

/** A token that was cancelled while its request was in the queue never fires. */
function whenCancelled(token: CancellationToken, act: () => void): void {
  if (token.isCancellationRequested) act();
  else token.onCancellationRequested(act);
}
