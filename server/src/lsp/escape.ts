const ZERO_WIDTH_SPACE = '\u200B';

/** For titles and notifications, where VS Code would turn `$(name)` into an icon and `[a](command:b)` into a link. */
export function inertText(text: string): string {
  return text.replace(/([$\]])\(/g, `$1${ZERO_WIDTH_SPACE}(`);
}
